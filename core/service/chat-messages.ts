// What the chat room is told of an entry in an incident's journal. All of it is masked.

import { CaseFile, waitingIn } from '../incident/case-file';
import type { Desk } from '../incident/desk';
import { maskedId, maskOf } from '../incident/masking';
import { plain } from '../incident/record/markdown';
import type { JournalEntry } from '../incident/states';
import type { Mask } from '../masking/mask';
import { canonical, type Proposal } from '../remediation/proposal';
import { Alert } from '../workflows/alert';

export const KEYWORD = 'fault_approval';

/** A hash over an identity or a secret could be reversed by counting, so then the card carries its pseudonym. */
export function hashOnCard(proposal: Proposal, mask: Mask): string {
  const { hash, against: _, ...covered } = proposal;
  return canonical(mask.json(covered)) === canonical(covered) ? hash : mask.json({ hash }).hash;
}

/** The pending incident whose card carries that id, which is masked too. */
export function incidentOnCard(desk: Desk, id: string): CaseFile | undefined {
  return (
    CaseFile.where(desk, 'id = ?', id)[0] ??
    CaseFile.where(desk, "status = 'pending'").find((file) => maskedId(maskOf(file), file.id) === id)
  );
}

function cardFor(file: CaseFile, proposal: Proposal, mask: Mask): object {
  const { title, target, justification, commands, check_commands, steps, cautions, diff, drops, operations } = proposal;
  // A TextRun is never read as Markdown.
  const text = (lines: readonly string[], style: object = {}): object[] =>
    lines.length > 0
      ? [{ type: 'RichTextBlock', inlines: [{ type: 'TextRun', text: mask.text(lines.join('\n')), ...style }] }]
      : [];
  const code = (heading: string, lines: readonly string[]): object[] =>
    lines.length > 0 ? [...text([heading], { weight: 'Bolder' }), ...text(lines, { fontType: 'Monospace' })] : [];
  const alert_def_id = Alert.safeParse(file.need('event').alert).data?.alert_def_id ?? '';
  const data = {
    callback_keyword: KEYWORD,
    alert_def_id: mask.text(alert_def_id),
    incident_id: maskedId(mask, file.id),
    proposal_hash: hashOnCard(proposal, mask),
  };
  return {
    $schema: 'http://adaptivecards.io/schemas/adaptive-card.json',
    type: 'AdaptiveCard',
    version: '1.3',
    body: [
      ...text([`${title}, on ${target}`], { weight: 'Bolder', size: 'Medium' }),
      ...text([justification]),
      ...code('Commands', commands),
      ...code('Afterwards, to check', check_commands),
      ...code(diff.subject, diff.lines),
      ...text([...cautions, ...steps, `Who gets dropped: ${drops}`]),
    ],
    actions: [
      {
        type: 'Action.Submit',
        title: operations.some((each) => 'argv' in each) ? 'Approve and execute' : 'I have done this',
        data: { ...data, decision: 'APPROVED' },
      },
      { type: 'Action.Submit', title: 'Deny', data: { ...data, decision: 'DENIED' } },
    ],
  };
}

export function messagesFor(
  file: CaseFile,
  { kind, text, actor, hash }: JournalEntry,
): { markdown: string; card?: object }[] {
  if (['started', 'finished', 'confirmed', 'noted'].includes(kind)) return [];
  const mask = maskOf(file);
  const say = (heading: string, rest: string): string =>
    `**${heading}** (${plain(maskedId(mask, file.id))}): ${plain(mask.text(rest))}`;
  if (kind === 'raised')
    return [
      {
        markdown: say(
          'Fault received',
          file.load('diagnosis')?.root_cause.title ??
            (file.need('event').from_drop ? 'Under investigation' : file.need('event').description),
        ),
      },
    ];
  if (kind === 'concluded' || kind === 'closed') return [{ markdown: say('Summary', text) }];
  const said =
    kind === 'proposed'
      ? []
      : [{ markdown: say('Progress', kind === 'approved' || kind === 'rejected' ? `${text}, by ${actor}` : text) }];
  // A proposal gets its card when it reaches the gate: at once, or when the one before it is done with.
  const [next] = file.row.status === 'pending' ? waitingIn(file.proposals) : [];
  const { journal } = file;
  const proposedAt = journal.findLastIndex((entry) => entry.kind === 'proposed' && entry.hash === next?.proposal.hash);
  const cue = journal
    .slice(proposedAt)
    .findLast((entry, at) => at === 0 || entry.kind === 'ended' || entry.kind === 'approved');
  return next && cue?.kind === kind && cue.hash === hash && cue.text === text
    ? [...said, { markdown: say('Approval needed', next.proposal.title), card: cardFor(file, next.proposal, mask) }]
    : said;
}
