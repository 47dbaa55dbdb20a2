// What a released Dispatch stored opens whole in this one.
import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { CaseFile } from '../core/incident/case-file';
import { withSubscribers } from '../core/incident/published';
import { causeLabel } from '../core/protocols/causes';
import { sliceKey } from '../core/protocols/slices';
import { replay } from '../core/sharing/replay';
import { cliAt } from './support/cli';
import { testDesk } from './support/desk';
import { ROOT } from './support/recordings';
import { scratch } from './support/scratch';

const STORED = join(ROOT, 'e2e/stored');

/** All that has the same shape today as in format 1. `findingsAsStored` has the rest. */
const unreshaped = ({ evidence, links, ...rest }) => ({
  ...rest,
  evidence: evidence.map(({ values, subscribers, spans, during, cause, ...same }) => same),
  links: expect.arrayContaining(
    links.filter(({ key }) => key !== 'supi' && key !== 'suci').map((link) => expect.objectContaining(link)),
  ),
});

const findingsAsStored = ({ evidence }) =>
  evidence.map(({ values: { dnn, slice, plane, step }, subscribers, during, cause, signal }) => ({
    subscribers: subscribers.toSorted(),
    during,
    cause,
    values: [dnn, slice, plane, signal === 'state' && step].filter(Boolean),
  }));

const findingsOf = ({ evidence }, members) =>
  evidence.map(({ shares, during, cause, unanswered, dnn, slice, slices, requested, plane, step }) => ({
    subscribers: shares.flatMap(({ cohort }) => members[cohort].split('\n')).sort(),
    during: during.map((id) => evidence.findIndex((other) => other.id === id)),
    cause: unanswered ? 'unanswered' : cause && causeLabel(cause),
    values: [dnn, (slice ? [slice] : (slices ?? requested ?? [])).map(sliceKey).join(', '), plane, step].filter(
      Boolean,
    ),
  }));

describe.each(readdirSync(STORED).filter((name) => name.startsWith('format-')))('%s', (format) => {
  const folder = join(STORED, format);
  const shown = JSON.parse(readFileSync(join(folder, 'as-shown.json'), 'utf8'));
  function restored() {
    const home = join(scratch(), 'data');
    cpSync(join(folder, 'data'), home, { recursive: true });
    const cli = cliAt(home);
    const printed = async (...args) => {
      const { code, stdout, stderr } = await cli(...args);
      expect(code, stderr).toBe(0);
      return stdout;
    };
    return { home, printed, json: async (...args) => JSON.parse(await printed(...args, '--json')) };
  }

  it('shows every incident, episode and target as it did', async () => {
    const { home, printed, json } = restored();
    const incidents = await Promise.all((await json('list')).map(({ incident_id }) => json('show', incident_id)));
    // What may be done next is no part of what was stored: format 1's release could not roll back after closing.
    expect(incidents).toMatchObject(shown.incidents.map(({ can_roll_back: _, ...stored }) => unreshaped(stored)));
    for (const [at, incident] of incidents.entries()) {
      const members = CaseFile.open(testDesk(home), incident.incident_id).need('members');
      expect(findingsOf(incident, members)).toEqual(findingsAsStored(shown.incidents[at]));
    }
    expect(
      (await printed('episodes'))
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line)),
    ).toMatchObject(shown.episodes);
    expect(await json('target', 'list')).toMatchObject(shown.targets);
    const desk = testDesk(home);
    for (const { incident_id, sources } of incidents.filter(({ workflow }) => !workflow)) {
      const { frames, lines } = CaseFile.open(desk, incident_id).need('exhibits');
      expect([...new Set([...frames, ...lines].map(({ file }) => file))].sort()).toEqual(
        sources.map(({ name }) => name).sort(),
      );
    }
  });

  it('lets what was waiting be decided, under the hash that it had', async () => {
    const { printed, json } = restored();
    const waiting = shown.incidents.filter(({ status }) => status === 'pending');
    expect(waiting).not.toEqual([]);
    for (const { incident_id, proposal, workflow } of waiting) {
      await printed('approve', incident_id, '--hash', proposal.hash);
      expect(await json('show', incident_id)).toMatchObject({
        status: workflow ? 'escalated' : 'approved-dry-run',
        proposal_state: 'approved-dry-run',
      });
    }
  });

  it('follows an incident up with its history and the promoted runbook', async () => {
    const cured = shown.incidents.find(({ outcome }) => outcome === 'resolved');
    const { root_cause, seen_before, notes } = await restored().json('follow-up', cured.incident_id);
    expect(root_cause.nf).toBe(cured.root_cause.nf);
    expect(seen_before.map(({ outcome }) => outcome).sort()).toEqual(['resolved', 'unresolved']);
    expect(notes.join()).not.toContain('invalid runbook');
  });

  it.each(readdirSync(folder).filter((name) => name.endsWith('.dispatch')))('replays %s', (name) => {
    const members = unzipSync(readFileSync(join(folder, name)));
    const [incident, exhibits] = ['incident.json', 'exhibits.json'].map((each) => JSON.parse(strFromU8(members[each])));
    const again = replay(join(folder, name));
    expect(withSubscribers(again.incident, again.members)).toMatchObject(unreshaped(incident));
    expect(findingsOf(again.incident, again.members)).toEqual(findingsAsStored(incident));
    expect(again).toMatchObject({ exhibits });
  });
});
