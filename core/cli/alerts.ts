// The commands for alerts and router workflows.
import { existsSync } from 'node:fs';
import type { Command } from 'commander';
import { seeThrough, waitingAlerts } from '../alerts/alert-work';
import { acceptText } from '../alerts/alerts';
import { whyModelIsOff } from '../consulting/consultation';
import { DispatchError } from '../errors';
import { viewOf } from '../incident/view';
import { serveDesk } from '../service/service';
import { counted } from '../wording';
import { testFolder } from '../workflows/bundles';
import { filesIn, readFolder } from '../workflows/folder';
import type { Host } from './host';
import { wholeNumber } from './model';
import { describeIncident } from './report';
import { note, print } from './terminal';

const SERVE_EXAMPLE = `
Splunk posts to /fault-alert?token=…, and Alertmanager to /alertmanager with a bearer token.

Example:
  DISPATCH_RELAY_TOKEN=$(openssl rand -hex 16) dispatch serve --port 8080`;

export function alertCommands(root: Command, host: Host): void {
  root
    .command('serve')
    .description('take alerts from Splunk and Alertmanager, and investigate them, with no window')
    .option('--port <number>', 'to listen on', wholeNumber(0, 65_535), 8080)
    .option('--host <address>', 'to listen on', '127.0.0.1')
    .addHelpText('after', SERVE_EXAMPLE)
    .action(async (place: { port: number; host: string }) => {
      const token = process.env.DISPATCH_RELAY_TOKEN?.trim();
      if (!token) throw new DispatchError('input', 'The relay needs a secret. Set DISPATCH_RELAY_TOKEN.');
      const [desk, { startRelay }] = await Promise.all([host.desk(), import('../connectors/relay')]);
      const whyOff = whyModelIsOff(desk);
      if (whyOff) note(`Note: ${whyOff}`);
      await host.cancellable(async (signal) => {
        const relay = await startRelay({ ...place, token, store: (body, from) => acceptText(desk, body, from) });
        signal.addEventListener('abort', relay.close);
        print(`Listening on ${relay.url}`);
        await serveDesk(desk, signal, (problem) => note(`dispatch: ${problem}`));
      });
    });

  const workflow = root.command('workflow').description("work with routers' fault workflows");
  workflow
    .command('test')
    .description('validate a workflow folder, or each one in a folder, and run its test bundles')
    .argument('<dir>')
    .addHelpText('after', '\nExample:\n  dispatch workflow test runbooks/workflows')
    .action((dir: string) => {
      if (!existsSync(dir)) throw new DispatchError('input', `${dir}: no such folder.`);
      const inner = filesIn(dir, /^AD\d+/i);
      const results = (inner.length > 0 ? inner : [dir]).flatMap((folder) => {
        const own = testFolder(folder, readFolder(folder));
        print(
          [
            `${folder} is valid.`,
            ...own.flatMap(({ name, skipped, differences }) => [
              `  ${skipped ? 'skip' : differences.length > 0 ? 'FAIL' : 'pass'}  ${name}`,
              ...differences.map((each) => `        ${each}`),
            ]),
          ].join('\n'),
        );
        return own.filter(({ skipped }) => !skipped);
      });
      const failed = results.filter(({ differences }) => differences.length > 0).length;
      if (failed > 0) throw new DispatchError('failed', `${failed} of ${counted(results.length, 'test')} failed.`);
      print(`${counted(results.length, 'test')} passed.`);
    });
  workflow
    .command('resume')
    .description('go on with the alerts whose investigation was cut off, as serve and the window do by themselves')
    .action(async () => {
      for (const file of waitingAlerts(await host.desk())) {
        await host.cancellable((signal) => seeThrough(file, signal));
        print(describeIncident(viewOf(file)));
      }
    });
}
