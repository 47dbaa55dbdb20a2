import { type Command, Option } from 'commander';
import { messageOf } from '../errors';
import { addTarget, checkTarget, listTargets, removeTarget } from '../incident/targets';
import { TARGET_FORMS } from '../remediation/targets';
import type { Host } from './host';
import { columns, note, print, printJson } from './terminal';

export function targetCommands(root: Command, host: Host): void {
  const target = root.command('target').description('manage the networks that proposals are made for');

  const add = target
    .command('add')
    .description('add a target, or replace the one of that name')
    .argument('<name>')
    .addOption(new Option('--kind <kind>').choices(TARGET_FORMS.map(({ kind }) => kind)).makeOptionMandatory());
  const uses = TARGET_FORMS.flatMap(({ kind, fields }) => fields.map((field) => ({ kind, ...field })));
  for (const [name, same] of Map.groupBy(uses, (field) => field.name)) {
    const hints = [...Map.groupBy(same, ({ hint }) => hint)].map(
      ([hint, kinds]) => `${kinds.map(({ kind }) => kind).join(', ')}: ${hint}`,
    );
    const { type = 'text' } = same[0] ?? {};
    add.option(
      `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}${type === 'switch' ? '' : ` <${type}>`}`,
      hints.join('. '),
    );
  }
  add
    .addHelpText(
      'after',
      `
Examples:
  dispatch target add lab --kind compose --dir ~/open5gs --reseed './provision.sh {imsi}'
  dispatch target add core1 --kind systemd --host noc@core1 --dir /etc/open5gs --sudo
  dispatch target add prod --kind kubernetes --context prod --namespace open5gs
  dispatch target add edge-1 --kind ssh --host noc@edge-1 --platform frr`,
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
            entries.map(({ definition, baseline, place }) => [
              definition.name,
              definition.kind,
              baseline ? 'baseline' : 'no baseline',
              place,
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
