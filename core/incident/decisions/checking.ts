// Whether a fix worked. The result goes in the journal and changes no state: only a person closes an incident.
import { join } from 'node:path';
import { DispatchError, messageOf } from '../../errors';
import { PROCEDURE_KINDS, PROCEDURES } from '../../flows/procedure';
import { describeOperation, type Proposal } from '../../remediation/proposal';
import { CaseFile, ITSELF } from '../case-file';
import type { Desk } from '../desk';
import { withScratch } from '../gathering/gather-host';
import { refuseAltered, writeRecord } from '../record/record-file';
import { wasExecuted } from '../states';
import { baselines, targetNamed } from '../targets';
import { type Incident, viewOf } from '../view';

export const LONGEST_OUTPUT = 20_000;
const CAPTURE_PATH = /\.(pcap|pcapng|cap)\d*(\.gz)?$/i;

/** Runs the checks that were approved with the proposal. */
export async function runChecks(file: CaseFile, { probes, hash }: Proposal): Promise<void> {
  for (const probe of probes) {
    if (!('argv' in probe)) continue;
    const { exitCode, stdout, output, failure } = await file.desk.run(probe);
    const text = `Checked with ${describeOperation(probe)}${failure ? `, but ${failure}` : ''}`;
    file.note({
      actor: ITSELF,
      kind: 'checked',
      text,
      hash,
      exit_code: exitCode,
      output: output.slice(-LONGEST_OUTPUT),
    });
    if (probe.captures && !failure) await compareCaptured(file, stdout, hash);
  }
}

/** The operator's capture command prints the paths of what it wrote. */
export async function compareCaptured(file: CaseFile, printed: string, hash: string): Promise<void> {
  const named = printed
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => CAPTURE_PATH.test(line));
  try {
    if (named.length === 0) throw new Error('the capture command printed no path of a capture');
    const { fetch } = targetNamed(file.desk, file.row.target);
    await withScratch(async (folder) =>
      compare(
        file,
        await Promise.all(named.map((path, at) => fetch?.(path, join(folder, `${at + 1}.pcap`)) ?? path)),
        hash,
      ),
    );
  } catch (error) {
    file.note({
      actor: ITSELF,
      kind: 'checked',
      text: `The fresh captures could not be compared: ${messageOf(error)}`,
      hash,
    });
  }
}

async function compare(file: CaseFile, paths: readonly string[], hash: string): Promise<void> {
  const baseline = file.need('facts').baseline ?? baselines(file.desk).get(file.row.target) ?? null;
  const { verdict, kpis, evidence, notes } = (await file.desk.gather({ paths: [...paths], baseline })).facts;
  const rows = PROCEDURE_KINDS.flatMap((kind) => {
    const [now, usual] = [kpis.procedures[kind], baseline?.procedures[kind]?.latency];
    const latency = now?.latency
      ? `, median ${now.latency.median_ms} ms${usual ? ` (baseline ${usual.median_ms} ms)` : ''}`
      : '';
    return now ? `${PROCEDURES[kind].label}: ${now.attempts - now.failures} of ${now.attempts}${latency}` : [];
  });
  const { procedure } = file.need('diagnosis').root_cause;
  const untried =
    verdict === 'healthy' && procedure && !kpis.procedures[procedure]
      ? `, but holds no ${PROCEDURES[procedure].label}, which is what had failed`
      : '';
  const why =
    verdict === 'healthy'
      ? []
      : [...evidence.filter(({ alarm }) => alarm).map(({ entry }) => entry), ...notes].slice(0, 5);
  file.note({
    actor: ITSELF,
    kind: 'checked',
    text: `The fresh evidence ${verdict === 'incident' ? 'still shows a fault' : `is ${verdict}`}${baseline ? ' against the baseline' : ''}${untried}`,
    hash,
    output: [...rows, ...why].join('\n'),
  });
}

/** Compares the given captures, or with none runs the last executed proposal's checks again. */
export async function checkAgain(desk: Desk, id: string, paths: readonly string[]): Promise<Incident> {
  const file = CaseFile.open(desk, id);
  const { proposal } = file.proposals.findLast(({ state }) => wasExecuted(state)) ?? {};
  if (!proposal) throw new DispatchError('refused', `Nothing was executed for ${id}, so there is nothing to check.`);
  if (paths.length > 0) await compare(file, paths, proposal.hash);
  else if (proposal.probes.length === 0)
    throw new DispatchError('refused', `${id} has no check that Dispatch can run. Give it fresh captures to compare.`);
  else {
    refuseAltered(id, proposal);
    await runChecks(file, proposal);
  }
  writeRecord(file);
  return viewOf(file);
}
