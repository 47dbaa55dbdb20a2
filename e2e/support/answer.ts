// The whole answer to a triage as plain text, for the committed baselines in e2e/answers.
import { describeCitation } from '../../core/evidence/citation';

const clock = (seconds) =>
  seconds ? new Date(seconds * 1000).toISOString().slice(5, 23).replace('T', ' ') : 'no time';
const few = (names) =>
  names.length > 6 ? `${names.slice(0, 5).join(' ')} and ${names.length - 5} more` : names.join(' ');
const cited = (citations) => citations.map(describeCitation).join(', ');
const field = (name, value) => (value ? [`  ${name}: ${value}`] : []);
const section = (heading, lines) => (lines.length > 0 ? ['', heading, ...lines] : []);

function causeLines(heading, cause, evidence) {
  return section(`${heading}: ${cause.title}`, [
    `  ${cause.summary}`,
    ...field('element', [cause.nf ?? 'unknown', cause.address].filter(Boolean).join(' ')),
    ...field('category', cause.category),
    ...field('confidence', cause.confidence),
    ...field('procedure', cause.procedure),
    ...field('subscribers', few(cause.affected_supis)),
    ...field('concealed', cause.affected_concealed),
    ...field('when', `${clock(cause.since)} to ${clock(cause.until)}${cause.healed ? ', healed' : ''}`),
    ...cause.chain.flatMap((index) => field('chain', evidence[index].entry)),
    ...cause.comparison.flatMap(({ holder, value, odd }) => field(odd ? 'odd side' : 'side', `${holder}: ${value}`)),
    ...cause.rivals.flatMap(({ nf, summary, lost_because }) => field('rival', `${nf}: ${summary}. ${lost_because}`)),
    ...cause.collect.flatMap((item) => field('collect', item)),
  ]);
}

const actionOf = ({ action, args }) => [action, ...Object.entries(args).map((pair) => pair.join('='))].join(' ');

function incidentLines({ root_cause, other_causes, earlier_episodes, evidence, proposal, next_proposals, refusals }) {
  return [
    ...causeLines('Root cause', root_cause, evidence),
    ...other_causes.flatMap((cause) => causeLines('Other cause', cause, evidence)),
    ...earlier_episodes.flatMap((cause) => causeLines('Earlier', cause, evidence)),
    ...section('Proposals', [
      ...(proposal ? [`  ${actionOf(proposal)}`, ...proposal.steps.map((step) => `    ${step}`)] : []),
      ...next_proposals.map((next) => `  then ${actionOf(next)}`),
      ...refusals.map((refusal) => `  ${refusal}`),
    ]),
    ...section(
      'Evidence',
      evidence.flatMap(({ alarm, source, entry, count, time, subscribers, citations }) => [
        `${alarm ? '!' : ' '} ${clock(time)} ${source} ${entry}${count > 1 ? ` (${count} times)` : ''}`,
        `      ${[few(subscribers), cited(citations.slice(0, 3))].filter(Boolean).join('; ')}`,
      ]),
    ),
  ];
}

export function answerText({ verdict, incident, kpis, folded, notes }) {
  const lines = [
    `Verdict: ${verdict}`,
    ...(incident ? incidentLines(incident) : []),
    ...section(
      'Harmless',
      folded.map(({ entry, count, reason }) => `  ${entry}${count > 1 ? ` (${count} times)` : ''}: ${reason}`),
    ),
    ...section(
      'KPIs',
      Object.entries(kpis.procedures).map(
        ([kind, { attempts, failures, latency }]) =>
          `  ${kind}: ${attempts - failures} of ${attempts}${latency ? `, median ${latency.median_ms} ms, p95 ${latency.p95_ms} ms` : ''}`,
      ),
    ),
    ...section(
      'Notes',
      notes.map((note) => `  ${note}`),
    ),
  ];
  return `${lines.join('\n')}\n`;
}
