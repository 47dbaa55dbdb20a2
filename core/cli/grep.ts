import type { Command } from 'commander';
import { traceOf } from '../incident/traces/traces';
import { grep, Search } from '../logs/queries/search';
import { LineIndex } from '../trace/line-index';
import { printable } from '../wording';
import type { Host } from './host';
import { isTaken, note } from './terminal';

export function grepCommand(root: Command, host: Host): void {
  root
    .command('grep')
    .description('print the lines of every log that match a regular expression, as file:line:text')
    .argument('<id>', "a trace's or an incident's")
    .argument('<pattern>', 'a regular expression, as for grep -E')
    .option('-i, --ignore-case', 'match upper and lower case alike')
    .addHelpText('after', "\nExample:\n  dispatch grep inc-human-0a1b2c3d 'Registration reject \\[(7|11)\\]'")
    .action(async (id: string, pattern: string, { ignoreCase = false }: { ignoreCase?: boolean }) => {
      const search = new Search(pattern, ignoreCase);
      const index = new LineIndex((await traceOf(await host.desk(), id)).folder);
      let hasFound = false;
      for (const found of grep(index, search)) {
        if (found.length === 0) continue;
        hasFound = true;
        const text = found.map(({ file, line, text }) => `${shown(`${file}:${line}:${text}`)}\n`).join('');
        if (!(await isTaken(text))) return;
      }
      if (!hasFound) note(index.files.length === 0 ? `${printable(id)} holds no logs.` : 'No line matches.');
    });
}

/** Tabs stay, since some logs part their fields with them. */
const shown = (line: string): string =>
  line.includes('\t') ? line.split('\t').map(printable).join('\t') : printable(line);
