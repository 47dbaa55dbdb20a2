import type { Command } from 'commander';
import type { Host } from './host';
import { columns, print, printJson } from './terminal';

const MARKS = ['element', 'action', 'subscribers', 'citations'] as const;

export function evalCommand(root: Command, host: Host): void {
  root
    .command('eval')
    .description('score the investigator on labelled cases, with their names and labels hidden from it')
    .argument('<dir>', 'a folder of cases, each a folder with a truth.json')
    .option('--no-logs', 'give it only the captures')
    .option('--json', 'print the scores as JSON')
    .action(async (dir: string, { logs, json }: { logs: boolean; json?: true }) => {
      const { evaluate } = await import('../eval/evaluate');
      const evaluation = await evaluate(dir, host.root, host.gather, logs);
      if (json) return printJson(evaluation);
      const { cases, marks, right, confidently_wrong, called_healthy } = evaluation;
      const rows = cases.map((each) => [
        each.name,
        each.expected,
        `${each.answer}${each.confidence ? ` (${each.confidence})` : ''}`,
        ...MARKS.map((name) => (each[name] === null ? '-' : each[name] ? 'yes' : 'NO')),
      ]);
      print(
        columns([
          ['case', 'expected', 'answer', ...MARKS],
          ...rows,
          ['', '', '', ...MARKS.map((name) => marks[name].join('/'))],
        ]),
      );
      print(
        `\n${right} of ${cases.length} right on every mark. Confidently wrong: ${confidently_wrong}. Faults called healthy: ${called_healthy}.`,
      );
    });
}
