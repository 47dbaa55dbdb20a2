import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, it } from 'vitest';
import { incidentFrom, testDesk } from '../../../e2e/support/desk';
import { capturesIn, decoded, ipPacketsOf, saved } from '../../../e2e/support/packets';
import { copyOf, recording, recordingNames, truthOf } from '../../../e2e/support/recordings';
import { scratch } from '../../../e2e/support/scratch';
import { digest } from '../../remediation/proposal';
import { CaseFile } from '../case-file';
import { deleteIncident } from '../decisions/closing';
import { addFiles, triage } from '../intake';
import { exportIncident } from './export';
import { Mask } from './masking';
import { replay } from './replay';

async function exported(name, masked, file = 'x.dispatch', desk = testDesk()) {
  const [incident, path] = [await incidentFrom(desk, name), join(scratch(), file)];
  exportIncident(desk, incident.incident_id, path, masked);
  return { incident, path };
}

const membersOf = (path) => unzipSync(readFileSync(path));
const textOf = (path) =>
  Object.values(membersOf(path))
    .map((bytes) => strFromU8(bytes))
    .join('\n');

/** Every identity, key and vector that the recording's own packets carry as text. */
function secretsIn(name) {
  const wire = ipPacketsOf(capturesIn(recording(name)))
    .map(({ bytes }) => bytes.toString('latin1'))
    .join('\n');
  const found =
    wire.match(
      /(?<=imsi-|imeisv-|msisdn-)\d+|(?<=suci-0-\d+-\d+-\d+-\d-\d+-)\w+|(?<="(?:enc\w+Key|rand|autn|h?x?[rR]esStar|k[a-z]+|sqn)":\s*")\w{12,}/g,
    ) ?? [];
  const msins = [...truthOf(name).affected_supis, ...truthOf(name).healthy_supis].map((supi) => supi.slice(10));
  return [...new Set([...found, ...msins])];
}

describe.each(recordingNames().filter((name) => truthOf(name).faulty_nf))('the masked export of %s', (name) => {
  it('holds no identity, key or packet, and its conclusion reproduces', async () => {
    const { incident, path } = await exported(name, true);
    const text = textOf(path);
    expect(secretsIn(name).filter((secret) => text.includes(secret))).toEqual([]);
    expect([
      Object.keys(membersOf(path)).sort(),
      text.includes('"bytes"'),
      text.includes(incident.proposal.hash),
    ]).toEqual([['exhibits.json', 'incident.json', 'manifest.json', 'record.md', 'subscribers.json'], false, false]);
    const again = replay(path);
    expect([again.differences, again.reproduced, again.incident.root_cause.nf]).toEqual([
      [],
      true,
      incident.root_cause.nf,
    ]);
    expect(again.incident.root_cause.affected_sample).toHaveLength(incident.root_cause.affected_sample.length);
  });
});

it('keeps everything when unmasked, and adds the cited packets', async () => {
  const { incident, path } = await exported('auth_failure', false);
  expect(secretsIn('auth_failure').filter((secret) => textOf(path).includes(secret)).length).toBeGreaterThan(10);
  expect(replay(path)).toMatchObject({
    reproduced: true,
    masked: false,
    incident: JSON.parse(JSON.stringify(incident)),
  });
  expect(
    decoded(saved(scratch(), 'x.pcapng', membersOf(path)['capture.pcapng'])).messages.some(
      ({ nas }) => nas?.[0].cause === 20,
    ),
  ).toBe(true);
});

it('gives a subscriber the same pseudonym from one data folder, and another from the next', async () => {
  const desk = testDesk();
  const pseudonym = async (from) =>
    replay((await exported('auth_failure', true, 'x.dispatch', from)).path).incident.root_cause.affected_sample[0];
  const [first, second, elsewhere] = [await pseudonym(desk), await pseudonym(desk), await pseudonym(testDesk())];
  expect(first).toMatch(/^imsi-99970\d{10}$/);
  expect([second === first, elsewhere === first]).toEqual([true, false]);
});

describe('the mask', () => {
  const mask = new Mask('secret', ['001/01'], ['imsi-001010123456789']);
  const msin = mask.text('imsi-001010123456789').slice(10);

  it.each([
    'imsi-001010123456789',
    '[001010123456789|nas]',
    'suci-0-001-01-0000-0-0-0123456789',
    'MSIN 0123456789',
    '/v1/001010123456789/am-data',
    'supi%3Dimsi-001010123456789',
  ])('gives %s the same pseudonym', (text) => {
    expect(mask.text(text)).toBe(text.replace('0123456789', msin));
  });

  it.each([
    ['"encPermanentKey": "465b5ce8b199b49faa5f0a2ee238a6bc"', '465b'],
    ['    opc: E8ED289DEBA952E4283B54E88E6183CA', 'E8ED'],
    ['db_uri: mongodb://admin:hunter2@db/open5gs', 'hunter2'],
    ['authorization: Bearer abc.def.ghi-jkl', 'abc.def'],
    ['Received SQN [000000003820]', '3820'],
    ['Auts[6:]  [189 37 194 152 141 193 122 78]', '189 37'],
    ['0000: 0100f110 00000000 10325476 98   ........', '10325476'],
    ['7e 00 41 79 00 0d 01 00 f1 10 10 32 54 76 98', '32 54'],
    ['pei: imeisv-4370816125816151, msisdn-491701234567', /4370816|1701234/],
    ['neighbor 10.0.0.2 password 7 0822455D0A16', '0822455'],
    ['snmp-server community s3cret RO', 's3cret'],
  ])('leaves nothing of the secret in %s', (text, secret) => {
    expect(mask.text(text)).not.toMatch(secret);
  });

  it.each([
    '12/31 22:57:53.960: [smf] No Heartbeat from UPF [10.53.0.18]:8805',
    'The key (K or OPc) is wrong',
    '[91fcdd64-056d-41f2-9325-c52b5649a0da] NF registered',
    'DNN "internet" on SST 1 SD 0000a1',
    'inc-human-0a1b2c3d',
  ])('leaves %s as it is', (text) => {
    expect(mask.text(text)).toBe(text);
  });
});

describe('a replay', () => {
  const rewritten = async (change) => {
    const members = membersOf((await exported('n4_upf_timeout', true)).path);
    const json = (name, edit) =>
      Object.assign(members, { [name]: strToU8(JSON.stringify(edit(JSON.parse(strFromU8(members[name]))))) });
    change(json, members);
    return saved(scratch(), 'changed.dispatch', zipSync(members));
  };
  const blameSmf = (incident) => ({ ...incident, root_cause: { ...incident.root_cause, nf: 'smf' } });

  it('says what differs when the stored conclusion does not follow from the stored facts', async () => {
    const path = await rewritten((json, members) => {
      json('incident.json', blameSmf);
      json('manifest.json', (manifest) => ({
        ...manifest,
        files: { ...manifest.files, 'incident.json': digest(members['incident.json']) },
      }));
    });
    expect(replay(path)).toMatchObject({
      reproduced: false,
      differences: ["The root cause's element: stored as smf, now upf."],
    });
  });

  it.each([
    ['altered', (json) => json('incident.json', blameSmf), /altered.*incident\.json/],
    ['of a newer format', (json) => json('manifest.json', () => ({ format: 99 })), /newer Dispatch/],
    ['some other zip', (_, members) => delete members['manifest.json'], /not a Dispatch export/],
  ])('refuses a file that is %s', async (_, change, message) => {
    const path = await rewritten(change);
    expect(() => replay(path)).toThrow(message);
  });

  it('refuses a file that is cut off', async () => {
    const bytes = readFileSync((await exported('n4_upf_timeout', true)).path);
    expect(() => replay(saved(scratch(), 'cut.dispatch', bytes.subarray(0, bytes.length >> 1)))).toThrow(
      /cut\.dispatch: .*truncated/,
    );
  });
});

it('keeps markup in a log line and a file name as text in the report', async () => {
  const [desk, folder] = [testDesk(), scratch()];
  const markup = '<img src=x onerror=alert(1)> [a](http://x) ``` | **b**';
  saved(
    folder,
    '<b>amf.log',
    `01/01 00:00:00.000: [gmm] WARNING: [imsi-001010000000001] Ue requested DNN "${markup}" Not Supported OR Not Subscribed in the Slice (../src/amf/gmm-handler.c:1)\n`,
  );
  const { incident } = await triage(desk, { paths: [folder] });
  exportIncident(desk, incident.incident_id, join(folder, 'report.html'), true);
  const body = readFileSync(join(folder, 'report.html'), 'utf8').split('<main>')[1];
  expect(
    [...new Set(body.match(/(?<=<)\w+/g))].filter(
      (tag) => !/^(h\d|p|ul|ol|li|strong|pre|code|table|thead|tbody|tr|th|td|footer)$/.test(tag),
    ),
  ).toEqual([]);
  expect(body).toContain(
    `<td>AMF log: Ue requested DNN &quot;${markup.replace('<', '&lt;').replace('>', '&gt;')}&quot;`,
  );
  expect(body).not.toContain('001010000000001');
});

it('has every cited frame and line after the files are gone, takes more files then, and leaves nothing when deleted', async () => {
  const [desk, folder] = [testDesk(), copyOf('n4_upf_timeout', scratch())];
  const { incident } = await triage(desk, { paths: [join(folder, 'n2.pcap')] });
  expect(incident.root_cause.confidence).toBe('low');
  rmSync(join(folder, 'n2.pcap'));
  const more = await addFiles(desk, incident.incident_id, [join(folder, 'n4.pcap'), join(folder, 'logs')]);
  rmSync(folder, { recursive: true });
  expect(more).toMatchObject({
    incident_id: incident.incident_id,
    root_cause: { nf: 'upf', confidence: 'high' },
    proposal: { action: 'restart_nf' },
    needs_hash: true,
  });

  const { frames, lines } = CaseFile.open(desk, incident.incident_id).load('exhibits');
  for (const { file, frame, line, kpi } of more.evidence.flatMap(({ citations }) => citations)) {
    expect(
      kpi !== undefined ||
        [...frames, ...lines].some((each) => each.file === file && each.frame === frame && each.line === line),
    ).toBe(true);
  }
  deleteIncident(desk, incident.incident_id);
  expect([readdirSync(join(desk.home, 'evidence')), readdirSync(join(desk.home, 'records'))]).toEqual([[], []]);
});
