// A real sshd and a real git checkout. systemctl and journalctl are stand-ins that write down how they were called.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { approve } from '../../core/decisions/gate';
import { choose, proposeRollback } from '../../core/decisions/revision';
import { CaseFile } from '../../core/incident/case-file';
import { addTarget, checkTarget } from '../../core/incident/targets';
import { viewOf } from '../../core/incident/view';
import { diagnose, triage } from '../../core/intake';
import { incidentFrom, testDesk } from '../support/desk';
import { composeNetwork, SMF_YAML } from '../support/network';
import { capturesIn } from '../support/packets';
import { recording } from '../support/recordings';
import { scratch } from '../support/scratch';
import { Services } from '../support/services';
import { startSshd } from '../support/sshd';

const AWKWARD = `the "core's" $(touch made) dir`;
const BROKEN = SMF_YAML.replace('    - subnet: 10.46.0.0/16\n      dnn: enterprise\n', '');
const units = (
  smf,
) => `case "$1" in list-units) printf '%s\\n' 'cron.service loaded active running Cron' 'open5gs-smfd.service loaded ${smf} Open5GS SMF' 'open5gs-upfd.service loaded active running Open5GS UPF' ;;
  list-unit-files) echo 'open5gs-seppd.service disabled enabled' ;; is-active) echo active ;; esac`;

async function overSsh(fields = {}) {
  const [folder, services, desk] = [scratch(), new Services(), testDesk()];
  onTestFinished(() => services.stop());
  const network = composeNetwork(folder, AWKWARD);
  network.program('systemctl', units('active running'));
  network.program('journalctl', '');
  const sshConfig = await startSshd(
    services,
    folder,
    `ForceCommand PATH=${folder}/bin:$PATH sh -c "$SSH_ORIGINAL_COMMAND"`,
  );
  addTarget(desk, { name: 'box', kind: 'systemd', host: 'box', sshConfig, dir: network.dir, ...fields });
  const path = join(network.dir, 'config/smf.yaml');
  const run = async ({ incident_id, proposal }) =>
    (await approve(desk, incident_id, { execute: true, hash: proposal.hash })).incident;
  return {
    desk,
    network,
    services,
    folder,
    path,
    run,
    text: () => readFileSync(path, 'utf8'),
    restarts: () => network.calls().filter((call) => call[1] === 'restart'),
  };
}

it('reverts a file, refuses once it has drifted, and rolls back', async () => {
  const { desk, path, run, text, restarts } = await overSsh();
  writeFileSync(path, BROKEN);
  const incident = await incidentFrom(desk, 'pdu_session_reject_other', 'box');
  expect(incident.proposal).toMatchObject({
    action: 'revert_config',
    diff: { lines: expect.arrayContaining(['+      dnn: enterprise']) },
  });
  expect(incident.root_cause.citations).toContainEqual({
    command: expect.stringContaining('git'),
    text: expect.stringContaining('-      dnn: enterprise'),
  });

  const edited = `${BROKEN}# a colleague's work\n`;
  writeFileSync(path, edited);
  await expect(run(incident)).rejects.toThrow(/smf.yaml has changed since this was proposed/);
  expect([text(), restarts()]).toEqual([edited, []]);

  const done = await run(viewOf(CaseFile.open(desk, incident.incident_id)));
  expect([text(), restarts()]).toEqual([SMF_YAML, [['systemctl', 'restart', 'open5gs-smfd.service']]]);
  expect(done.journal.at(-1)).toMatchObject({ kind: 'checked', exit_code: 0, output: 'active\n' });
  await run(await proposeRollback(desk, incident.incident_id));
  expect([text(), restarts().length]).toEqual([edited, 2]);
});

it('sets one key, and passes awkward arguments through the remote shell as they are', async () => {
  const words = ['two words', `it's "quoted"`, '$(touch made)', '`touch made`', '*', 'a;b|c!'];
  const { desk, network, run, text } = await overSsh({
    reseed: `provision ${words.map((word) => `'${word.replaceAll("'", `'"'"'`)}'`).join(' ')} {imsi}`,
  });
  network.program('provision', '');
  const { incident_id: id } = await incidentFrom(desk, 'n4_upf_timeout', 'box');
  await run(
    await choose(desk, id, {
      action: 'set_config',
      args: { path: 'config/smf.yaml', key: 'smf.session[0].dnn', value: `$(touch made) 'x'` },
    }),
  );
  expect(text()).toBe(SMF_YAML.replace('dnn: internet', `dnn: "$(touch made) 'x'"`));
  await run(await incidentFrom(desk, 'auth_failure', 'box'));
  expect(network.calls().at(-1)).toEqual(['provision', ...words, expect.stringMatching(/^\d{15}$/)]);
  expect(existsSync(join(network.dir, 'made'))).toBe(false);
});

it('checks a fix on fresh captures, which it copies from the host', async () => {
  const { desk, network, run } = await overSsh({ capture: 'capture {scenario}' });
  network.program('capture', `printf '%s\\n' Capturing ${capturesIn(recording('golden')).join(' ')}`);
  const incident = await incidentFrom(desk, 'n4_upf_timeout', 'box');
  expect(incident.proposal.check_commands.at(-1)).toContain('capture golden');
  const { status, journal } = await run(incident);
  expect([status, journal.at(-1)]).toMatchObject([
    'approved-executed',
    { text: 'The fresh evidence is healthy', output: expect.stringContaining('PDU session establishment: ') },
  ]);
});

it("finds a failed unit with no capture, and reads the journal for an event's window", async () => {
  const { desk, network } = await overSsh();
  expect([await checkTarget(desk, 'box'), (await diagnose(desk, 'box', '')).incident]).toEqual([
    ['smf', 'upf', 'sepp'],
    null,
  ]);
  network.program('systemctl', units('failed failed'));
  expect((await diagnose(desk, 'box', '')).incident).toMatchObject({
    root_cause: { nf: 'smf' },
    other_causes: [],
    proposal: { action: 'restart_nf' },
  });

  const now = new Date().toISOString().replace('Z', '+0000');
  network.program(
    'journalctl',
    `echo '${now} core1 open5gs-smfd[7]: 01/01 00:00:00.000: [sock] ERROR: socket bind(2) [10.0.0.4]:8805 failed (98:Address already in use) (../lib/core/ogs-socket.c:109)'`,
  );
  expect((await diagnose(desk, 'box', '')).incident).toMatchObject({
    root_cause: { nf: 'smf', category: 'address-in-use' },
    other_causes: [],
    proposal: { action: 'observe_only' },
  });
  expect(network.calls().at(-1).join(' ')).toMatch(
    /^journalctl .*--since=@\d+ --until=@\d+ .*--unit=open5gs-smfd.service/,
  );
});

it.each([
  ['is down', ({ services }) => services.stop(), /Connection refused/],
  [
    'has an unknown host key',
    ({ folder }) => writeFileSync(join(folder, 'known_hosts'), ''),
    /Host key verification failed/,
  ],
])('goes on without a host that %s, and says so in the record', async (_, sabotage, reason) => {
  const setUp = await overSsh();
  await sabotage(setUp);
  const { incident } = await triage(setUp.desk, { paths: [recording('n4_upf_timeout')], target: 'box' });
  expect(incident).toMatchObject({
    root_cause: { nf: 'upf' },
    proposal: { action: 'observe_only', steps: expect.arrayContaining([expect.stringContaining('Restart the UPF')]) },
  });
  expect(readFileSync(incident.record_path, 'utf8')).toMatch(reason);
  await expect(diagnose(setUp.desk, 'box', '')).rejects.toThrow(reason);
});
