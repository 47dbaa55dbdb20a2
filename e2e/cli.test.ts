import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { cliAt, environment, NODE } from './support/cli';
import { composeNetwork } from './support/network';
import { capturesIn, saved } from './support/packets';
import { copyOf, ROOT, recording } from './support/recordings';
import { scratch } from './support/scratch';

const json = ({ stdout }) => JSON.parse(stdout);
const UPF = ['n2.pcap', 'sbi.pcap', 'n4.pcap'].map((name) => recording('n4_upf_timeout', name));
const EVENT = {
  incident_id: 'inc-human-0a1b2c3d',
  detected_at: '2026-09-21T14:23:20Z',
  source: 'human',
  procedure: 'pdu_session_establishment',
  time_window: { start: 1_700_000_000, end: 1_900_000_000 },
  description: 'Phones attach but get no data',
  kpi: null,
  captures: { n2: UPF[0], sbi: UPF[1], n4: UPF[2] },
};

it('takes an incident from triage to its close, on a Compose target', async () => {
  const folder = scratch();
  const network = composeNetwork(folder);
  const dispatch = cliAt(join(folder, 'home'), network.env);
  expect((await dispatch('target', 'add', 'lab', '--kind', 'compose', '--dir', network.dir)).stdout).toContain('upf');

  const triage = json(await dispatch('triage', copyOf('n4_upf_timeout', folder), '--target', 'lab', '--json'));
  expect(triage).toMatchObject({
    verdict: 'incident',
    notes: expect.any(Array),
    incident: {
      status: 'pending',
      links: expect.arrayContaining([expect.objectContaining({ kind: 'cause' })]),
      root_cause: {
        nf: 'upf',
        confidence: 'high',
        citations: expect.arrayContaining([{ file: 'n4.pcap', frame: expect.any(Number) }]),
      },
      other_causes: [],
      proposal: { action: 'restart_nf', args: { nf: 'upf' }, hash: expect.stringMatching(/^[0-9a-f]{64}$/) },
      next_proposals: [],
    },
  });
  const { incident_id: id, record_path, proposal } = triage.incident;
  expect(readFileSync(record_path, 'utf8')).toContain(proposal.hash);
  expect(await dispatch('close', id, '--outcome', 'resolved')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('pending'),
  });
  expect(network.calls().filter((call) => call.includes('restart'))).toEqual([]);

  expect((await dispatch('approve', id, '--execute')).code).toBe(0);
  expect(await dispatch('approve', id, '--execute')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('decided once'),
  });
  expect(network.calls().filter((call) => call.includes('restart'))).toEqual([
    ['docker', 'compose', '--project-directory', network.dir, 'restart', 'upf'],
  ]);

  expect((await dispatch('close', id, '--outcome', 'resolved', '--evidence', 'A phone got data')).code).toBe(0);
  expect(json(await dispatch('list', '--json'))).toMatchObject([{ incident_id: id, status: 'closed' }]);
  expect(json(await dispatch('episodes'))).toMatchObject({ incident_id: id, nf: 'upf', outcome: 'resolved' });
  const next = json(await dispatch('follow-up', id, '--target', 'manual', '--json'));
  expect((await dispatch('reject', next.incident_id, '--reason', 'Not now')).code).toBe(0);
  expect(json(await dispatch('show', next.incident_id, '--json'))).toMatchObject({ status: 'rejected', follows: id });
});

it('records a bare approval and prints the commands, running nothing', async () => {
  const folder = scratch();
  const network = composeNetwork(folder);
  const dispatch = cliAt(join(folder, 'home'), network.env);
  await dispatch('target', 'add', 'lab', '--kind', 'compose', '--dir', network.dir);
  const { incident } = json(await dispatch('triage', ...UPF, '--target', 'lab', '--json'));
  expect((await dispatch('approve', incident.incident_id)).stdout).toContain(incident.proposal.commands[0]);
  expect(network.calls().filter((call) => call.includes('restart'))).toEqual([]);
});

it('decodes to one JSON message a line', async () => {
  const { stdout } = await cliAt(scratch())('decode', ...UPF, '--jsonl');
  const messages = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(messages).toEqual(
    expect.arrayContaining([
      expect.objectContaining({
        plane: 'n2',
        ngap: expect.objectContaining({ procedure_code: 4 }),
        nas: expect.arrayContaining([expect.objectContaining({ message_type: 0xc3, cause: 38 })]),
      }),
      expect.objectContaining({ file: 'n4.pcap', plane: 'n4', pfcp: expect.objectContaining({ message_type: 50 }) }),
      expect.objectContaining({
        plane: 'sbi',
        sbi: expect.objectContaining({ method: 'POST', path: '/nsmf-pdusession/v1/sm-contexts' }),
      }),
    ]),
  );
});

describe('detect-kpi', () => {
  it.each(['golden', 'golden_resync', 'golden_ciphered_midstream', 'load'])('prints nothing for %s', async (name) => {
    const files = name === 'load' ? [recording(name, 'all.pcapng.gz')] : capturesIn(recording(name));
    const [n2, n4, sbi] = files.toSorted();
    const planes = sbi ? ['--sbi', sbi, '--n4', n4] : [];
    expect(await cliAt(scratch())('detect-kpi', n2, ...planes)).toEqual({ code: 0, stdout: '', stderr: '' });
  });

  it('prints an event that handle takes once', async () => {
    const folder = scratch();
    const dispatch = cliAt(join(folder, 'home'));
    const baseline = saved(
      folder,
      'baseline.json',
      (await dispatch('baseline', ...capturesIn(recording('golden')))).stdout,
    );
    const detected = await dispatch('detect-kpi', UPF[0], '--sbi', UPF[1], '--n4', UPF[2], '--baseline', baseline);
    expect(json(detected)).toMatchObject({ source: 'kpi', procedure: 'pdu_session_establishment' });
    const event = saved(folder, 'event.json', detected.stdout);
    expect(json(await dispatch('handle', event, '--json')).root_cause.nf).toBe('upf');
    expect(await dispatch('handle', event)).toMatchObject({ code: 1, stderr: expect.stringContaining('duplicate') });
  });
});

it("keeps a stub's items only where no specialist ran, and marks them", async () => {
  const folder = scratch();
  const item = { kind: 'x', ts: 1_790_000_100, keys: {}, citation: 'from the ticket' };
  const stub = saved(
    folder,
    'stub.json',
    JSON.stringify({
      evidence: [
        { ...item, source: 'pcap', entry: 'replaced' },
        { ...item, source: 'log', entry: 'kept' },
      ],
    }),
  );
  const { evidence } = json(
    await cliAt(join(folder, 'home'))(
      'handle',
      saved(folder, 'event.json', JSON.stringify(EVENT)),
      '--stub',
      stub,
      '--json',
    ),
  );
  expect(evidence.filter(({ placeholder }) => placeholder).map(({ entry }) => entry)).toEqual([
    expect.stringContaining('kept'),
  ]);
});

describe('bad input names the file and the cause, and leaves no incident:', () => {
  const whole = readFileSync(UPF[0]);
  const event = (change) => JSON.stringify({ ...EVENT, ...change });
  it.each([
    ['an empty capture', 'triage', 'a.pcap', '', /a\.pcap: the file is empty/],
    ['a capture cut in its header', 'triage', 'a.pcap', whole.subarray(0, 10), /a\.pcap: .*truncated/],
    ['a capture cut in its first packet', 'triage', 'a.pcap', whole.subarray(0, 50), /a\.pcap: .*truncated/],
    ['a missing file', 'triage', 'a.pcap', undefined, /a\.pcap: no such file/],
    ['text named as a capture', 'triage', 'a.pcap', 'hello\n', /a\.pcap: not a pcap or pcapng capture/],
    ['an image', 'triage', 'a.png', readFileSync(join(ROOT, 'assets/icon.png')), /a\.png: not a capture/],
    ['a damaged gzip', 'triage', 'a.pcap.gz', gzipSync(whole).fill(255, 10, 60), /a\.pcap\.gz: .*cannot be unpacked/],
    ['a log given to decode', 'decode', 'a.txt', 'hello\n', /a\.txt: not a pcap/],
    ['an event that is not JSON', 'handle', 'e.json', '{"incident_id": ', /e\.json: not valid JSON/],
    [
      'an event with no window',
      'handle',
      'e.json',
      event({ time_window: undefined }),
      /e\.json: .*time_window is missing/,
    ],
    ['an event whose id is a path', 'handle', 'e.json', event({ incident_id: '../x' }), /e\.json: .*incident_id/],
    [
      'an event whose capture is missing',
      'handle',
      'e.json',
      event({ captures: { n2: 'gone.pcap' } }),
      /gone\.pcap: no such file/,
    ],
  ])('%s', async (_, command, name, contents, message) => {
    const folder = scratch();
    const dispatch = cliAt(join(folder, 'home'));
    if (contents !== undefined) writeFileSync(join(folder, name), contents);
    const result = await dispatch(command, join(folder, name));
    expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/\n\s+at /);
    expect(json(await dispatch('list', '--json'))).toEqual([]);
  });
});

it('exits 2 on bad usage, and 1 on an unknown incident', async () => {
  const dispatch = cliAt(scratch());
  const codes = [
    await dispatch('triage'),
    await dispatch('close', 'x', '--outcome', 'maybe'),
    await dispatch('show', 'x'),
  ];
  expect(codes.map(({ code }) => code)).toEqual([2, 2, 1]);
});

it('starts with no display by triaging a sample in the terminal, and says why', () => {
  const { DISPLAY: _, ...env } = environment(scratch());
  const output = execFileSync(
    NODE,
    [join(ROOT, 'node_modules/tsx/dist/cli.mjs'), join(ROOT, 'electron/tasks/start.ts')],
    { env, encoding: 'utf8' },
  );
  expect(output).toMatch(/no display.*UPF silent.*Restart the UPF/s);
});

it('reads a .tar.gz as the system’s tar writes it', async () => {
  const archive = join(scratch(), 'core.tar.gz');
  execFileSync('tar', ['-czf', archive, '-C', recording('n4_upf_timeout'), '.']);
  const { stdout } = await cliAt(scratch())('triage', archive, '--json');
  expect(JSON.parse(stdout).incident.root_cause.nf).toBe('upf');
});
