// The commands on traces that made no incident.
import type { Command } from 'commander';
import { listShelved } from '../incident/traces/shelf';
import { deleteTrace } from '../incident/traces/traces';
import { formatTime, listed, printable } from '../wording';
import type { Host } from './host';
import { columns, note, print, printJson } from './terminal';

export function shelfCommands(root: Command, host: Host): void {
  const trace = root.command('trace').description('list and delete the traces that made no incident');
  trace
    .command('list')
    .description('list them, newest first; each expires after seven days')
    .option('--json', 'print them as JSON')
    .action(async ({ json }: { json?: true }) => {
      const shelved = listShelved(await host.desk());
      const rows = shelved.map(({ trace_id, verdict, read_at, target, sources }) => {
        const files = listed(
          sources.map(({ name }) => name),
          3,
        );
        return [trace_id ?? '', verdict, formatTime(read_at), target, printable(files)];
      });
      if (json) printJson(shelved.map(({ kpis: _, folded: __, baseline: ___, ...entry }) => entry));
      else if (rows.length === 0) note('There is no trace without an incident.');
      else print(columns(rows));
    });
  trace
    .command('delete')
    .description('delete one now, with its copy of the files')
    .argument('<id>')
    .action(async (id: string) => {
      deleteTrace(await host.desk(), id);
      print(`Deleted ${id}.`);
    });
}
