import { type Command, Option } from 'commander';
import { messageOf } from '../errors';
import { addTarget, checkTarget, listTargets, removeTarget } from '../incident/targets';
import { TARGET_KINDS } from '../remediation/targets';
import type { Host } from './host';
import { columns, note, print, printJson } from './terminal';

export function targetCommands(root: Command, host: Host): void {
  const target = root.command('target').description('manage the networks that proposals are made for');

  target
    .command('add')
    .description('add a target, or replace the one of that name')
    .argument('<name>')
    .addOption(new Option('--kind <kind>').choices(TARGET_KINDS).makeOptionMandatory())
    .option('--dir <dir>', 'the folder of its Compose file and configuration')
    .option('--reseed <command>', 'provisions a subscriber again; {imsi} marks where the IMSI goes')
    .option('--capture <command>', 'takes a fresh capture; {scenario} marks where the scenario goes')
    .addHelpText(
      'after',
      "\nExample:\n  dispatch target add lab --kind compose --dir ~/open5gs --reseed './provision.sh {imsi}'",
    )
    .action(async (name: string, options: Record<string, string>) => {
      const desk = await host.desk();
      const { kind } = addTarget(desk, { name, ...options });
      print(`Added the ${kind} target ${name}.`);
      await checkTarget(desk, name).then(
        (nfs) => kind !== 'manual' && print(`It lists: ${nfs.join(', ') || 'no NF that Dispatch knows'}.`),
        (error) => note(`Note: ${messageOf(error)}`),
      );
    });

  target
    .command('list')
    .description('list the targets')
    .option('--json', 'print them as JSON')
    .action(async ({ json }: { json?: true }) => {
      const entries = listTargets(await host.desk());
      if (json)
        printJson(entries.map(({ definition, baseline }) => ({ ...definition, has_baseline: baseline !== null })));
      else
        print(
          columns(
            entries.map(({ definition, baseline }) => [
              definition.name,
              definition.kind,
              baseline ? 'baseline' : 'no baseline',
              'dir' in definition ? (definition.dir ?? '') : '',
            ]),
          ),
        );
    });

  target
    .command('check')
    .description('list the NFs of a target, or say why it cannot be used')
    .argument('<name>')
    .action(async (name: string) => print((await checkTarget(await host.desk(), name)).join('\n')));

  target
    .command('remove')
    .description('remove a target and its baseline')
    .argument('<name>')
    .action(async (name: string) => {
      removeTarget(await host.desk(), name);
      print(`Removed ${name}.`);
    });
}
