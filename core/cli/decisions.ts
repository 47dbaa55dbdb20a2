// The commands that decide.
import { type Command, Option } from 'commander';
import { DispatchError } from '../errors';
import { CaseFile } from '../incident/case-file';
import { checkAgain } from '../incident/decisions/checking';
import { close } from '../incident/decisions/closing';
import { approve, reject } from '../incident/decisions/gate';
import { choose, proposeRollback } from '../incident/decisions/revision';
import { Outcome } from '../incident/states';
import { VOCABULARY } from '../remediation/actions';
import type { Host } from './host';
import { describeNext, describeProposal } from './report';
import { print, relay } from './terminal';

export function decisionCommands(root: Command, host: Host): void {
  root
    .command('approve')
    .description('approve the waiting proposal, and print its commands or run them')
    .argument('<id>')
    .option('--execute', 'run the commands; on the manual target, confirm having done the steps')
    .option('--hash <hash>', "the hash of the proposal that you read; needed for any but the incident's first")
    .addHelpText(
      'after',
      '\nA proposal is decided once: an approval without --execute cannot be executed later. Follow the incident up instead.',
    )
    .action(async (id: string, { execute, hash }: { execute?: true; hash?: string }) => {
      const { incident, approved, succeeded } = await approve(
        await host.desk(),
        id,
        { execute: execute ?? false, hash },
        relay,
      );
      const entries = incident.journal.filter((entry) => entry.hash === approved.hash);
      if (!succeeded)
        throw new DispatchError(
          'failed',
          `${id} is ${incident.status}. ${entries.findLast(({ kind }) => kind === 'finished')?.text}`,
        );
      if (execute) {
        for (const { text, output } of entries.filter(({ kind }) => kind === 'confirmed' || kind === 'checked'))
          print([text, output?.trimEnd()].filter(Boolean).join('\n'));
        print(`Executed “${approved.title}” (approved-executed).\nCheck: ${approved.check}`);
      } else {
        const lines = approved.commands.length > 0 ? approved.commands : approved.steps;
        print(
          [
            `Approved “${approved.title}” (approved-dry-run). Nothing was run.`,
            ...lines.map((line) => `  ${line}`),
          ].join('\n'),
        );
      }
      const ending = incident.journal.findLast(({ kind }) => kind === 'concluded');
      if (ending) print(ending.text);
      print(
        incident.status === 'pending'
          ? `\nAnother proposal is waiting.\n\n${describeProposal(incident)}\n\n${describeNext(incident)}`
          : describeNext(incident),
      );
    });

  root
    .command('reject')
    .description('reject the waiting proposal, and drop those behind it')
    .argument('<id>')
    .option('--reason <text>', 'for the record')
    .option('--hash <hash>', 'the hash of the proposal that you read')
    .action(async (id: string, options: { reason?: string; hash?: string }) => {
      const { incident_id, status } = reject(await host.desk(), id, options);
      print(`${incident_id} is ${status}. Nothing was run.`);
    });

  root
    .command('propose')
    .description('replace the waiting proposal with another action')
    .argument('<id>')
    .argument('<action>', [...VOCABULARY.keys()].join(', '))
    .argument('[name=value...]', 'its args')
    .addHelpText('after', '\nExample:\n  dispatch propose inc-human-0a1b2c3d restart_nf nf=smf')
    .action(async (id: string, action: string, pairs: string[]) => {
      const args = Object.fromEntries(
        pairs.map((pair) => [pair.split('=', 1)[0] ?? '', pair.slice(pair.indexOf('=') + 1)]),
      );
      const incident = await choose(await host.desk(), id, { action, args });
      print(`${describeProposal(incident)}\n\n${describeNext(incident)}`);
    });

  root
    .command('rollback')
    .description("propose to undo the incident's last executed change")
    .argument('<id>')
    .action(async (id: string) => {
      const incident = await proposeRollback(await host.desk(), id);
      print(`${describeProposal(incident)}\n\n${describeNext(incident)}`);
    });

  root
    .command('check')
    .description("run an executed fix's checks again, or compare fresh captures with the baseline")
    .argument('<id>')
    .argument('[path...]', 'captures taken after the fix')
    .action(async (id: string, paths: string[]) => {
      const desk = await host.desk();
      const known = CaseFile.open(desk, id).journal.length;
      for (const { text, output } of (await checkAgain(desk, id, paths)).journal.slice(known))
        print([text, output?.trimEnd()].filter(Boolean).join('\n'));
    });

  root
    .command('close')
    .description('close an incident on which something was executed')
    .argument('<id>')
    .addOption(
      new Option('--outcome <outcome>', 'whether the fault is gone').choices(Outcome.options).makeOptionMandatory(),
    )
    .option('--evidence <text>', 'how you know')
    .action(async (id: string, { outcome, evidence }: { outcome: Outcome; evidence?: string }) => {
      const { incident, draft } = close(await host.desk(), id, outcome, evidence);
      print(`${incident.incident_id} is closed as ${outcome}.`);
      if (!draft) return;
      const lines = draft.text.trimEnd().split('\n');
      print(
        [
          '',
          'No runbook covers this fix, so one was drafted. It does nothing until you move it up one folder.',
          '--- /dev/null',
          `+++ ${draft.path}`,
          `@@ -0,0 +1,${lines.length} @@`,
          ...lines.map((line) => `+${line}`),
        ].join('\n'),
      );
    });
}
