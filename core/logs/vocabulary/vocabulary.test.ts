import { expect, it } from 'vitest';
import { triageOfLogs } from '../../../e2e/support/log-triage';
import { amfLine, imsiOf } from '../../../e2e/support/logs';
import { LineParser } from '../line-parser';
import { readLine } from '../reading';

const meaningOf = (line) => {
  const { phrase, about, cause, subscriber, values } = readLine(line, new LineParser()).meaning ?? {};
  return { signal: phrase?.signal, about, code: cause?.code, subscriber, ...values };
};

it.each([
  ['ERROR sctp connect 10.0.0.5:38412: Connection refused', { signal: 'refused', about: 'amf', address: '10.0.0.5' }],
  ['ERROR sctp connect 10.0.0.5:29118: Connection refused', { signal: 'refused', about: undefined }],
  ['ERROR sctp connect 10.0.0.5:38412: Connection timed out', { signal: 'undelivered', about: 'amf' }],
  [
    'E0102 03:04:05.6 Post "http://ausf:80/nausf-auth/v1/x": dial tcp 10.0.0.9:80: connect: connection refused',
    { signal: 'refused', about: 'ausf', address: '10.0.0.9', port: '80' },
  ],
  ['Failed to connect to 10.0.0.9:7777 after 0 ms: Could not connect to server', { signal: 'refused', port: '7777' }],
  ['Failed to connect to 10.0.0.9 port 7777 after 3071 ms: Could not connect to server', { signal: 'undelivered' }],
  ['dial tcp: lookup nrf.core on 127.0.0.11:53: no such host', { unresolved: 'yes', address: 'nrf.core' }],
  ['ERROR read udp 10.0.0.5:2152->10.0.0.8:2152: i/o timeout', { signal: 'unanswered', address: '10.0.0.8' }],
  ['connection refused', { signal: 'error' }],
  ['dial tcp 10.0.0.9:80: connect: cannot assign requested address', { signal: undefined }],
  ['level=warning GET /nudm-sdm/v2/x: status code 404', { signal: 'error-response', about: 'udm', code: 404 }],
  [
    'INFO IMSI 001010000000007 received Registration Reject, cause: 0x0b',
    { code: 11, subscriber: 'imsi-001010000000007' },
  ],
  ['WARN PduSessionEstablishmentReject (missing or unknown DNN)', { signal: 'failed', code: 27 }],
  ['WARN N4 Session Establishment rejected: No established PFCP Association', { about: 'upf', code: 72 }],
  ['INFO Received Registration Reject: 0', { signal: undefined }],
  ['INFO the last error was cleared', { signal: undefined }],
  ['using the default route, dlsch_errors 0', { signal: undefined }],
  ['a fault was raised', { signal: 'error' }],
  ['Received RegistrationRejection', { signal: undefined }],
])('reads %s', (line, meaning) => {
  expect(meaningOf(line)).toMatchObject(meaning);
});

const json = (level, msg, more) => `${JSON.stringify({ level, ts: '2026-01-02T03:04:05.678+0100', msg, ...more })}\n`;
const lookUp = 'Put "http://nrf:8000/nnrf-nfm/v1/nf-instances/1": dial tcp: lookup nrf on 127.0.0.11:53: no such host';
const late = (count) => '2026-01-02T03:04:05.678901 [RF      ] [W] Real-time failure in RF: underflow\n'.repeat(count);

it.each([
  [
    'a name that does not resolve',
    { 'amf.log': json('error', 'no luck', { error: lookUp }) },
    'nrf',
    'name-resolution',
  ],
  [
    'the same while its owner runs',
    {
      'amf.log': json('error', lookUp, { ts: '2026-01-02T02:03:00Z' }) + json('error', lookUp),
      'nrf.log': '2026-01-02T02:04:00Z [INFO][NRF][Init] Server started\n',
    },
    'dns',
    'name-resolution',
  ],
  [
    'an expired certificate',
    { 'amf.log': json('warn', 'Get "https://10.0.0.3/nudm-sdm/v2/x": x509: certificate has expired') },
    'udm',
    'tls-failure',
  ],
  [
    "Ella Core's unknown subscriber",
    {
      'core.log': json('warn', 'no luck', { component: 'AMF', imsi: '001010000000007', error: 'subscriber not found' }),
    },
    'udr',
    'unknown-subscriber',
  ],
  ['a gNB that is often late', { 'gnb.log': late(20) }, 'gnb', 'real-time'],
  [
    "srsRAN's console",
    { 'out.txt': '"NG Setup Procedure" failed. AMF NGAP cause: "slice-not-supported"\n' },
    'gnb',
    'slice-mismatch',
  ],
  [
    "OAI's gNB",
    { 'out.txt': '1767323045.123456 [NGAP]   Received NG setup failure for AMF... please check your parameters\n' },
    'gnb',
    'plmn-tac-mismatch',
  ],
])('finds the cause in %s, and proposes no restart', async (_, files, nf, category) => {
  const { root_cause } = await triageOfLogs(files);
  expect(root_cause).toMatchObject({ nf, category });
  expect(root_cause.remedy.kind).not.toBe('restart');
});

const works = amfLine(0, 'INFO', `[${imsiOf(1)}] Registration complete`);

it.each([
  ['systemd[1]: cups.service: Main process exited, code=dumped, status=6/ABRT', 'healthy'],
  ['systemd[1]: open5gs-smfd.service: Main process exited, code=dumped, status=6/ABRT', 'incident'],
  ['systemd[1]: free5gc.service: Main process exited, code=exited, status=1/FAILURE', 'incident'],
  ['dockerd[9]: time="2026-12-31T07:10:00Z" level=error msg="dial tcp 10.9.0.1:443: i/o timeout"', 'inconclusive'],
  ['nginx[7]: bind() to 0.0.0.0:80 failed (98: Address already in use)', 'inconclusive'],
])('beside a working core, "%s" gives %s', async (line, verdict) => {
  const { facts } = await triageOfLogs({ 'amf.log': works, syslog: `Dec 31 07:10:00 core1 ${line}\n` });
  expect(facts.verdict).toBe(verdict);
});

it('takes a gNB that is late now and then as routine', async () => {
  expect((await triageOfLogs({ 'amf.log': works, 'gnb.log': late(19) })).facts.verdict).toBe('healthy');
});

it.each([
  (level, text) => `${level.slice(0, 4).toUpperCase()}[0001] ${text}\n`,
  (level, text) => `time="2026-01-02T03:04:05Z" level=${level} msg="${text}"\n`,
])("reads PacketRusher's lines, on a terminal and in a file", async (line) => {
  const start = line('info', 'PacketRusher version 1.0.1') + line('info', '[UE][NAS] Receive Registration Accept');
  expect((await triageOfLogs({ 'run.txt': start })).facts.verdict).toBe('healthy');
  const fatal = line('fatal', '[UE][DATA] Unable to create VRF for UEoperation not supported');
  expect((await triageOfLogs({ 'run.txt': start + fatal })).root_cause).toMatchObject({
    nf: 'ue',
    category: 'missing-module',
  });
});

it('takes the program that a shell says was killed, and not its container', async () => {
  const text = 'core | ./start.sh: line 20:    71 Illegal instruction     (core dumped) mongod --quiet\n';
  expect((await triageOfLogs({ 'out.txt': text })).root_cause).toMatchObject({
    nf: 'mongodb',
    remedy: { kind: 'manual' },
  });
});

it('does not blame the AMF for a gNB that has no socket to call it from', async () => {
  const text = `[SCTP]   sctp_bindx() SCTP_BINDX_ADD_ADDR failed: errno 99 Cannot assign requested address
[NGAP]   No AMF is associated to the gNB\n`;
  expect(await triageOfLogs({ 'gnb.log': text })).toMatchObject({ root_cause: { nf: 'gnb' }, other_causes: [] });
});

it('does not blame the AMF for a DU that cannot reach its CU', async () => {
  const text = '[F1AP]   Received unsuccessful result for SCTP association (3), instance 0, cnx_id 0, retrying...\n';
  expect((await triageOfLogs({ 'du.log': text.repeat(4) })).root_cause).toMatchObject({ nf: 'gnb', confidence: 'low' });
});

it.each([
  ['From 10.45.0.1 icmp_seq=1 Destination Net Unreachable\n'.repeat(5), 'incident'],
  ['4 packets transmitted, 1 received, 75% packet loss, time 3060ms\n', 'inconclusive'],
  ['4 packets transmitted, 4 received, 0% packet loss, time 3060ms\n', 'healthy'],
])('weighs the ping %j beside signalling that works', async (ping, verdict) => {
  expect((await triageOfLogs({ 'amf.log': works, 'ping.txt': ping })).facts.verdict).toBe(verdict);
});

it('counts a registration as failed where its line also gives a status, though a later one completes', async () => {
  const line = (minute, text) => `2026-01-02T03:${minute}:00Z ${text}\n`;
  const text =
    line(10, '[ERRO][AMF][GMM] Nausf_UEAU Authenticate Request Failed: &{Status:500}') +
    line(20, '[INFO][AMF][GMM] Handle Registration Complete');
  expect((await triageOfLogs({ 'amf.log': text })).root_cause).toMatchObject({ nf: 'ausf', confidence: 'low' });
});

it('excuses an error with no time only if its own log goes on to a completion', async () => {
  const [done, error] = ['PDU Session Establishment successful. IP: 10.45.0.2\n', 'Scheduling request failed\n'];
  const verdictOf = async (text) => (await triageOfLogs({ 'amf.log': works, 'srsue.txt': text })).facts.verdict;
  expect([await verdictOf(error + done), await verdictOf(done + error)]).toEqual(['healthy', 'inconclusive']);
});

it("does not take a socket's own end for its peer", () => {
  const { signal, about, address } = meaningOf('ERROR Dial to UPF failed: read udp 10.0.0.5:2152: i/o timeout');
  expect([signal, about, address]).toEqual(['unanswered', 'upf', undefined]);
});
