// An incident or a trace as one file: a ticket, an HTML report, or a `.dispatch` to replay.
import * as z from 'zod';
import { DispatchError } from '../errors';
import { CaseFile } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { maskFor, maskPlanOf, peopleIn, pseudonymSecret } from '../incident/masking';
import { shelved } from '../incident/traces/shelf';
import { holderNamed } from '../incident/traces/traces';
import { viewOf } from '../incident/view';
import { writeWhole } from '../incident/whole-files';
import { nextTurn } from '../work/turns';
import { PACK } from './jobs';
import type { Packing } from './packing';
import { reportPage } from './report-page';
import { traceTicket } from './ticket';

/** A name that ends in `.md` gets the ticket, and one that ends in `.html` the report. */
export async function exportIncident(desk: Desk, id: string, path: string, masked: boolean): Promise<void> {
  const form = /\.(md|markdown)$/i.test(path) ? 'ticket' : /\.html?$/i.test(path) ? 'report' : 'replay';
  await writeWhole(desk, path, await exported(desk, id, form, masked));
}

export async function ticketOf(desk: Desk, id: string, masked: boolean): Promise<string> {
  return Buffer.from(await exported(desk, id, 'ticket', masked)).toString();
}

async function exported(desk: Desk, id: string, form: Packing['form'], masked: boolean): Promise<Uint8Array> {
  const holder = holderNamed(desk, id);
  if (!(holder instanceof CaseFile)) return exportedTrace(desk, holder.kept, form, masked);
  holder.need('diagnosis');
  // On a large incident, the first write after its triage, the reading and the handing over each take tens of milliseconds.
  pseudonymSecret(desk);
  await nextTurn();
  const contents = desk.store.consistently(() => ({
    incident: viewOf(holder),
    exhibits: unparsed(holder, 'exhibits'),
    members: unparsed(holder, 'members'),
    plan: maskPlanOf(holder),
  }));
  await nextTurn();
  return desk.work(PACK, { ...contents, masked, form, time: desk.now() });
}

function exportedTrace(desk: Desk, kept: string, form: Packing['form'], masked: boolean): Uint8Array {
  const trace = shelved(desk, kept);
  if (form === 'replay')
    throw new DispatchError(
      'refused',
      `${trace.trace_id} made no incident, so there is nothing to replay. Export it as FILE.md or FILE.html.`,
    );
  const ticket = traceTicket(trace, maskFor(desk, { own: peopleIn(trace.journal) }).learn(trace), masked);
  return form === 'ticket' ? Buffer.from(ticket) : reportPage(trace.trace_id ?? '', ticket, undefined, masked);
}

/** These two can be large, so the job is left to parse them. */
function unparsed({ desk, id }: CaseFile, stage: 'exhibits' | 'members'): string | undefined {
  const query = 'SELECT data FROM checkpoints WHERE incident_id = ? AND stage = ?';
  return desk.store.rows(z.object({ data: z.string() }), query, id, stage)[0]?.data;
}
