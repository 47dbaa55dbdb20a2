// What the status, the record and the replay say once a fix has been executed.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { deskWithLab, incidentFrom, testDesk } from '../../e2e/support/desk';
import { SMF_YAML } from '../../e2e/support/network';
import { saved } from '../../e2e/support/packets';
import { recording } from '../../e2e/support/recordings';
import { scratch } from '../../e2e/support/scratch';
import { eventually } from '../../e2e/support/services';
import { CaseFile } from '../incident/case-file';
import { checkAgain } from '../incident/checking';
import { restoreRecord } from '../incident/record/record-file';
import { viewOf } from '../incident/view';
import { followUp } from '../intake';
import { hashOf, Proposal } from '../remediation/proposal';
import { exportIncident } from '../sharing/export';
import { replay } from '../sharing/replay';
import { close } from './closing';
import { approve, reject } from './gate';
import { choose, proposeRollback } from './revision';

const BROKEN = SMF_YAML.replace(/ {4}- subnet: 10\.46.*\n.*\n/, '');
const REVERT = expect.stringMatching(/^Revert config\/smf\.yaml/);

async function broken() {
  const { desk, network } = deskWithLab();
  const path = join(network.dir, 'config/smf.yaml');
  writeFileSync(path, BROKEN);
  const { incident_id: id, record_path, proposal } = await incidentFrom(desk, 'pdu_session_reject_other', 'lab');
  const shown = () => viewOf(CaseFile.open(desk, id));
  return {
    desk,
    network,
    id,
    fix: proposal,
    shown,
    file: () => readFileSync(path, 'utf8'),
    record: () => readFileSync(record_path, 'utf8'),
    pass: async (execute = true) => (await approve(desk, id, { execute, hash: shown().proposal.hash })).incident,
    changes: () => shown().proposals.flatMap(({ standing, undoes }) => (undoes === null && standing) || []),
  };
}

async function fixed() {
  const lab = await broken();
  await lab.pass();
  return lab;
}

const declines = {
  rejected: async ({ desk, id }) => reject(desk, id),
  'approved-dry-run': ({ pass }) => pass(false),
};

describe('a rollback', () => {
  it('does not clear a fix that left the fault unresolved, until that fix is seen to work', async () => {
    const { desk, network, id, pass } = await fixed();
    const offered = async () => {
      const path = join(network.dir, 'config/smf.yaml');
      const text = readFileSync(path);
      writeFileSync(path, BROKEN);
      const { proposal } = await followUp(desk, id);
      writeFileSync(path, text);
      return proposal.action;
    };
    close(desk, id, 'unresolved');
    await proposeRollback(desk, id);
    await pass();
    expect(await offered()).toBe('observe_only');
    close(desk, id, 'resolved');
    expect(await offered()).toBe('observe_only');
    await proposeRollback(desk, id);
    await pass();
    close(desk, id, 'resolved');
    expect(await offered()).toBe('revert_config');
  });

  it('passes the gate after closing, and reopens the incident', async () => {
    const { desk, id, file, record, pass } = await fixed();
    expect(close(desk, id, 'resolved', 'A phone has data').incident.can_roll_back).toBe(true);
    expect([(await proposeRollback(desk, id)).status, file()]).toEqual(['pending', SMF_YAML]);
    await expect(choose(desk, id, { action: 'restart_nf', args: { nf: 'amf' } })).rejects.toThrow(
      /waits on a rollback/,
    );
    expect(await pass()).toMatchObject({ status: 'approved-executed', outcome: null, can_roll_back: false });
    expect(file()).toBe(BROKEN);
    expect(record()).toMatch(/No change is in force\.\n\n- Rolled back: Revert/);
    expect(record()).toMatch(/## Outcome\n\n.*It had been closed as resolved: A phone has data/);
    expect(close(desk, id, 'unresolved').incident.outcome).toBe('unresolved');
  });

  it.each(Object.keys(declines))('that is %s leaves the fix in force, open or closed', async (state) => {
    const lab = await fixed();
    const { desk, id, record } = lab;
    await proposeRollback(desk, id);
    expect(await declines[state](lab)).toMatchObject({
      status: 'approved-executed',
      proposal: { title: REVERT },
      proposals: [{ standing: 'in-force' }, { state, undoes: 0, standing: null }],
      can_roll_back: true,
    });
    expect(record()).toMatch(/## Changes in force\n\n- In force: Revert/);
    close(desk, id, 'resolved');
    await proposeRollback(desk, id);
    expect(await declines[state](lab)).toMatchObject({ status: 'closed', outcome: 'resolved', can_roll_back: true });
  });

  it('that fails part of the way leaves the change in doubt, which declining another does not hide', async () => {
    const { desk, network, id, pass, changes } = await fixed();
    await proposeRollback(desk, id);
    network.program('dd', 'exit 1');
    await pass();
    await proposeRollback(desk, id);
    expect([reject(desk, id).status, changes()]).toEqual(['execution-failed', ['uncertain']]);
  });

  it('whose restart failed is finished by the next, which only restarts', async () => {
    const { desk, network, id, pass, changes, file, shown } = await fixed();
    await proposeRollback(desk, id);
    network.program('docker', 'exit 1');
    await pass();
    expect([file(), changes()]).toEqual([BROKEN, ['uncertain']]);
    expect((await followUp(desk, id)).proposal.justification).toContain('or its rollback stopped');
    network.program('docker', 'true');
    expect((await proposeRollback(desk, id)).proposal.commands).toEqual([expect.stringMatching(/restart smf$/)]);
    await pass();
    expect([changes(), shown().proposals.some(({ can_undo }) => can_undo)]).toEqual([['rolled-back'], false]);
  });

  it('restarts nothing for a change that never reached its file', async () => {
    const { desk, network, id, pass } = await broken();
    network.program('dd', 'exit 1');
    await pass();
    await expect(proposeRollback(desk, id)).rejects.toThrow('already has the text from before');
  });

  it('cautions that it undoes later edits too, only if there are any', async () => {
    const { desk, network, id, shown, pass, file } = await fixed();
    expect((await proposeRollback(desk, id)).proposal.cautions).toEqual([]);
    writeFileSync(join(network.dir, 'config/smf.yaml'), SMF_YAML.replace('1400', '1300'));
    await expect(pass()).rejects.toThrow(/has changed since/);
    expect(shown().proposal.cautions).toEqual([expect.stringContaining('also undoes every edit since')]);
    await pass();
    expect(file()).toBe(BROKEN);
  });

  it('can itself be undone, which puts the change in force again', async () => {
    const { desk, id, file, pass, changes } = await fixed();
    for (const [text, standing] of [
      [BROKEN, 'rolled-back'],
      [SMF_YAML, 'in-force'],
      [BROKEN, 'rolled-back'],
    ]) {
      await proposeRollback(desk, id);
      await pass();
      expect([file(), changes()]).toEqual([text, [standing]]);
    }
  });

  it('reaches each of several changes, but of two to one file only the later', async () => {
    const { desk, network, id, fix, file, pass, changes } = await fixed();
    const amf = saved(network.dir, 'config/amf.yaml', 'amf:\n  t3512: 540\n');
    const caseFile = CaseFile.open(desk, id);
    const also = async (args) => {
      caseFile.set({ status: 'pending' });
      const { proposal } = await choose(desk, id, { action: 'set_config', args });
      await pass();
      return proposal.hash;
    };
    const mtu = await also({ path: 'config/smf.yaml', key: 'smf.mtu', value: '1300' });
    await also({ path: 'config/amf.yaml', key: 'amf.t3512', value: '60' });
    await expect(proposeRollback(desk, id, fix.hash)).rejects.toThrow(/These can: .*amf\.t3512.*smf\.mtu/);
    for (const hash of [mtu.slice(0, 12), undefined, undefined]) {
      await proposeRollback(desk, id, hash);
      await pass();
    }
    expect([file(), readFileSync(amf, 'utf8')]).toEqual([BROKEN, 'amf:\n  t3512: 540\n']);
    expect(changes()).toEqual(['rolled-back', 'rolled-back', 'rolled-back']);
  });
});

describe('every proposal is kept', () => {
  async function rolledBack() {
    const lab = await fixed();
    await proposeRollback(lab.desk, lab.id);
    reject(lab.desk, lab.id);
    await proposeRollback(lab.desk, lab.id);
    await lab.pass();
    const path = join(scratch(), 'incident.dispatch');
    await exportIncident(lab.desk, lab.id, path, true);
    return { ...lab, path };
  }

  it('whole in the record', async () => {
    const { record, fix } = await rolledBack();
    for (const text of [fix.hash, fix.justification, ...fix.commands, fix.diff.lines.join('\n')])
      expect(record()).toContain(text);
  });

  it('in a replay, which shows each as it then stood, and holds no whole file', async () => {
    const { path } = await rolledBack();
    const { moments, incident } = replay(path);
    expect(incident.proposals[0].shown.diff.lines).toContain('+      dnn: enterprise');
    expect(moments.map(({ status, position, proposals }) => `${status} ${position} ${proposals[0].standing}`)).toEqual([
      'pending 0 null',
      'executing 0 null',
      'approved-executed 0 in-force',
      'approved-executed 0 in-force',
      'pending 1 in-force',
      'approved-executed 1 in-force',
      'pending 2 in-force',
      'executing 2 in-force',
      'approved-executed 2 rolled-back',
      'approved-executed 2 rolled-back',
    ]);
    for (const member of Object.values(unzipSync(readFileSync(path))))
      expect(strFromU8(member)).not.toContain("The lab's SMF");
  });
});

describe('the hash', () => {
  it('changes with every field of a proposal', async () => {
    const { id, fix } = await broken();
    const fields = Object.keys(Proposal.shape).filter((name) => name !== 'hash');
    expect(fields.filter((name) => hashOf(id, { ...fix, [name]: 'other' }) === fix.hash)).toEqual([]);
  });

  it('refuses a reworded proposal, even once the record has been written to match', async () => {
    const { desk, id, pass } = await broken();
    desk.store.change("UPDATE proposals SET data = json_set(data, '$.drops', 'Nobody.')");
    restoreRecord(CaseFile.open(desk, id));
    await expect(pass()).rejects.toThrow(/no longer matches its hash/);
  });
});

describe('a check', () => {
  const lastCheck = ({ journal }) => journal.findLast(({ kind }) => kind === 'checked');
  const ps = (status) =>
    `printf 'NAME     IMAGE  COMMAND      SERVICE  CREATED      STATUS  PORTS\\n${status && `c-smf-1  smf    "dead.sh -c"  smf      2 hours ago  ${status}  80/tcp`}\\n'`;

  it('says whether it passed, by what Compose lists and not by its exit code', async () => {
    const { desk, network, id, record } = await fixed();
    for (const [script, result] of [
      [ps('Up 2 seconds'), 'passed'],
      [ps('Up 2 seconds (healthy)'), 'passed'],
      [ps('Exited (1) 2 seconds ago'), 'failed'],
      [ps('Restarting (134) 1 second ago'), 'failed'],
      [ps('Up 2 minutes (Paused)'), 'failed'],
      [ps('Up About a minute (unhealthy)'), 'failed'],
      [ps(''), 'failed'],
      ['exit 1', 'failed'],
    ]) {
      network.program('docker', script);
      expect(lastCheck(await checkAgain(desk, id, [])).result, script).toBe(result);
    }
    expect(record()).toMatch(/\*\*Check passed\.\*\*[\s\S]*\*\*Check FAILED\.\*\* .*Exited \(1\)/);
  });

  it.each([
    ['golden', 'passed'],
    ['pdu_session_reject_other', 'failed'],
  ])('on the captures of %s has %s', async (name, result) => {
    const { desk, id } = await fixed();
    expect(lastCheck(await checkAgain(desk, id, [recording(name)])).result).toBe(result);
  });

  it('shows as running to another process, and is not begun twice', async () => {
    const { desk, network, id } = await fixed();
    network.program('docker', 'sleep 60');
    const [other, cancel] = [testDesk(desk.home), new AbortController()];
    const checking = checkAgain(desk, id, [], cancel.signal);
    await eventually(() => expect(viewOf(CaseFile.open(other, id)).is_checking).toBe(true));
    await expect(checkAgain(other, id, [])).rejects.toThrow(/already running/);
    cancel.abort();
    const incident = await checking;
    expect([incident.status, incident.is_checking, lastCheck(incident).result]).toEqual([
      'approved-executed',
      false,
      'inconclusive',
    ]);
  });
});

it('does not stay executing when the execution breaks off in a process that lives on', async () => {
  const { desk, id, shown } = await broken();
  const onOutput = () => {
    throw new Error('The window is gone.');
  };
  await expect(approve(desk, id, { execute: true }, onOutput)).rejects.toThrow(/window is gone/);
  expect(shown().status).toBe('interrupted');
});

it.each([
  ['many lines', `db password=${'swordfish '.repeat(3000)}\nlast line`, 'last line'],
  ['one line', `db password=${'swordfish '.repeat(3000)}\n`, 'db password=[removed]'],
])('does not part a secret from its name when it cuts a long output of %s', async (_, printed, kept) => {
  const { desk, network, id, pass } = await broken();
  const [output, page] = [saved(scratch(), 'output', printed), join(scratch(), 'report.html')];
  network.program('docker', `cat '${output}'`);
  await pass();
  await exportIncident(desk, id, page, true);
  const report = readFileSync(page, 'utf8');
  expect([report.includes('swordfish'), report.includes(kept)]).toEqual([false, true]);
});
