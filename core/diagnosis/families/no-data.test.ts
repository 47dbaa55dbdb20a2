import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { testDesk } from '../../../e2e/support/desk';
import { pcap, saved } from '../../../e2e/support/packets';
import { recording } from '../../../e2e/support/recordings';
import { scratch } from '../../../e2e/support/scratch';
import { down, errorIndication, plain, up } from '../../../e2e/support/traffic';
import { gatherHere } from '../../gathering/gather-job';
import { addFiles, triage } from '../../intake';
import { investigate } from '../investigator';

const START = 1_800_000_000;
const [ONE, TWO] = ['10.45.0.2', '10.45.0.3'];
const [WEB, OTHER_WEB, DNS, NAT] = ['203.0.113.10', '203.0.113.20', '198.51.100.53', '192.0.2.2'];

/** Once a second, five times, from `second` on. */
const repeated = (second, make) => [0, 1, 2, 3, 4].flatMap((each) => make(START + second + each));
const pings = (ue, far, second = 0) => repeated(second, (time) => [up(time, 'ping', ue, far)]);
const answered = (ue, far, second = 0) =>
  repeated(second, (time) => [up(time, 'ping', ue, far), down(time + 0.01, 'pong', ue, far)]);
const lookUps = (ue, second = 0) => repeated(second, (time) => [up(time, 'query', ue, DNS)]);
const onN6 = (source, ttl) => repeated(0, (time) => [plain(time + 0.001, 'ping', source, WEB, ttl)]);
const handshakes = (gnb) =>
  repeated(0, (time) => [up(time, 'syn', ONE, WEB), down(time + 0.01, 'accept', ONE, WEB, gnb)]);

function captureOf(packets) {
  const all = [...packets, plain(START + 30, 'stream', NAT, NAT)].sort((a, b) => a.time - b.time);
  return saved(scratch(), 'n3.pcap', pcap(all));
}

async function answerTo(packets) {
  const { facts } = await gatherHere({ paths: [captureOf(packets)], baseline: null });
  const { root_cause, other_causes } = investigate(facts);
  return facts.verdict === 'incident'
    ? [root_cause, ...other_causes].map(({ nf, category }) => `${nf} ${category}`).join()
    : facts.verdict;
}

const unanswered = [...pings(ONE, WEB), ...lookUps(ONE, 5)];

it.each([
  ['nothing comes back', unanswered, 'upf no-data'],
  ['only the gateway answers', [...unanswered, ...answered(ONE, '10.45.0.1', 12)], 'upf no-data'],
  ['it is seen with its own TTL', [...unanswered, ...onN6(ONE, 64)], 'upf not-forwarded'],
  ['it is routed on untranslated', [...unanswered, ...onN6(ONE, 63)], 'upf no-return-route'],
  ['it leaves translated', [...unanswered, ...onN6(ONE, 64), ...onN6(NAT, 63)], 'dn data-network-silent'],
  [
    'the answers return on N6',
    [
      ...unanswered,
      ...onN6(ONE, 63),
      ...repeated(0, (time) => [plain(time + 0.02, 'pong', WEB, ONE)]),
      ...repeated(6, (time) => [plain(time, 'pong', WEB, ONE)]),
    ],
    'upf downlink-not-tunnelled',
  ],
  [
    'a host that answers others falls silent for one',
    [...answered(ONE, WEB), ...pings(ONE, WEB, 6), ...answered(TWO, WEB, 8)],
    'upf no-data',
  ],
  [
    'the UPF disowns the tunnel',
    repeated(0, (time) => [up(time, 'ping', ONE, WEB), errorIndication(time, ONE)]),
    'upf unknown-tunnel',
  ],
  ['the downlink goes to another address in vain', handshakes('192.168.8.2'), 'gnb wrong-n3-address'],
  ['the downlink is not taken', handshakes(), 'gnb downlink-lost'],
  ['only DNS is silent', [...answered(ONE, WEB), ...lookUps(ONE, 6)], 'dns dead-dns-server'],
  [
    'a large segment never gets through',
    [...answered(ONE, WEB), ...repeated(6, (time) => [down(time, 'large', ONE, WEB), up(time + 0.1, 'ack', ONE, WEB)])],
    'transport mtu-black-hole',
  ],
])('names the place when %s', async (_, packets, answer) => expect(await answerTo(packets)).toBe(answer));

it.each([
  ['answered pings', answered(ONE, WEB), 'healthy'],
  [
    'one-way UDP beside them',
    [...answered(ONE, WEB), ...repeated(0, (time) => [up(time, 'stream', TWO, WEB)])],
    'healthy',
  ],
  [
    'one far server that is down',
    [...answered(ONE, WEB), ...pings(ONE, OTHER_WEB, 6), ...pings(TWO, OTHER_WEB)],
    'healthy',
  ],
  ['a translated N3 address that works', [...handshakes('192.168.8.2'), up(START + 4.02, 'ack', ONE, WEB)], 'healthy'],
  ['one Error Indication', [...answered(ONE, WEB), errorIndication(START + 6, ONE)], 'healthy'],
  [
    'a phone that vanishes under a download',
    [...answered(ONE, WEB), ...repeated(6, (time) => [down(time, 'large', ONE, WEB)])],
    'healthy',
  ],
  [
    'pings in the last second',
    [
      ...answered(ONE, WEB),
      ...[0.2, 0.4, 0.6].flatMap((late) => [WEB, OTHER_WEB].map((far) => up(START + 29 + late, 'ping', ONE, far))),
    ],
    'healthy',
  ],
  ['pings with only the uplink captured', pings(ONE, WEB), 'inconclusive'],
  ['open connections with only the uplink captured', [...unanswered, up(START + 11, 'ack', ONE, WEB)], 'inconclusive'],
])('raises nothing for %s', async (_, packets, verdict) => expect(await answerTo(packets)).toBe(verdict));

it('keeps no payload, and still has the fault when files are added', async () => {
  const desk = testDesk();
  const { incident } = await triage(desk, { paths: [captureOf([...unanswered, up(START, 'stream', ONE, WEB)])] });
  const kept = readdirSync(desk.home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  expect(kept.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'latin1')).join()).not.toContain(
    'a secret payload',
  );
  const after = await addFiles(desk, incident.incident_id, [recording('golden', 'logs', 'nssf.log')]);
  expect(after.root_cause).toMatchObject({ category: 'no-data', citations: incident.root_cause.citations });
});
