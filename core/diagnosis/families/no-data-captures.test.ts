// What the way of capturing does to the answer: one host, one direction, drops, clocks, and two points on N3.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { copied, judged, OPEN5GS, written } from '../../../e2e/support/configuration';
import { pcap, recordsOf, saved } from '../../../e2e/support/packets';
import { ROOT } from '../../../e2e/support/recordings';
import { scratch } from '../../../e2e/support/scratch';
import { down, GNB, gtp, plain, UPF, up } from '../../../e2e/support/traffic';

const START = 1_800_000_000;
const [ONE, WEB, OTHER_WEB, DNS, NAT] = ['10.45.0.2', '203.0.113.10', '203.0.113.20', '198.51.100.53', '192.0.2.2'];

/** Two a second, for those numbers that `keeps`. */
const each = (make, keeps = (_) => true) =>
  Array.from({ length: 60 }, (_, number) => (keeps(number) ? make(START + number / 2, number) : [])).flat();
const pings = (keeps, far = WEB) => each((time, number) => up(time, 'ping', ONE, far, { number }), keeps);
const pongs = (keeps, far = WEB) => each((time, number) => down(time + 0.01, 'pong', ONE, far, { number }), keeps);
const both = (asked, answered = asked) =>
  [WEB, OTHER_WEB].flatMap((far) => [...pings(asked, far), ...pongs(answered, far)]);
const queries = (numberOf) => each((time, number) => up(time, 'query', ONE, DNS, { number: numberOf(number) }));
const leaving = (source, far = WEB) =>
  each((time, number) => plain(time + 0.001, 'ping', source, far, { number, ttl: 63 }));
const returning = (to) => each((time, number) => plain(time + 0.005, 'pong', WEB, to, { number }));
const later = (seconds, packets) => packets.map((packet) => ({ ...packet, time: packet.time + seconds }));
const [always, never, early] = [() => true, () => false, (number) => number < 20];
const ECHO = [gtp(START, GNB, UPF, 'echo'), gtp(START + 0.01, UPF, GNB, 'echoed')];

const recorded = (name, ...points) => points.map((point) => join(ROOT, 'e2e/user-plane', name, `${point}.pcap.gz`));
const smfWith = (subnet) => readFileSync(join(OPEN5GS, 'smf.yaml'), 'utf8').replace(/10\.45\.0\.0\/16\n.*/, subnet);

function filesOf(files) {
  const folder = scratch();
  return Object.entries(files).map(([name, packets]) =>
    saved(folder, `${name}.pcap`, pcap(packets.toSorted((a, b) => a.time - b.time))),
  );
}

async function answerTo(files) {
  const { cause, verdict } = await judged(...filesOf(files));
  return cause ? `${cause.nf} ${cause.category} ${cause.confidence}` : verdict;
}

describe('nothing at all is answered', () => {
  it.each([
    ['one host was tried', { n3: [...ECHO, ...pings()] }, 'upf no-data low'],
    ['two were', { n3: [...ECHO, ...both(always, never)] }, 'upf no-data medium'],
    ['one was, and it leaves after NAT', { n3: pings(), n6: leaving(NAT) }, 'dn data-network-silent low'],
    ['a public one was, from a private address', { n3: pings(), n6: leaving(ONE) }, 'upf no-return-route medium'],
    ['a private one was', { n3: pings(always, '10.9.0.7'), n6: leaving(ONE, '10.9.0.7') }, 'upf no-return-route low'],
    ['nothing shows that the file has both directions', { n3: both(always, never) }, 'inconclusive'],
    ['no query is sent again', { n3: [...ECHO, ...pings(), ...queries((number) => number)] }, 'inconclusive'],
    ['each query is', { n3: [...pings(), ...queries((number) => number >> 1)] }, 'upf no-data medium'],
    [
      'answers are on N6, and N3 may lack them',
      { n3: pings(), n6: [...leaving(NAT), ...returning(NAT)] },
      'inconclusive',
    ],
  ])('and %s', async (_, files, answer) => expect(await answerTo(files)).toBe(answer));

  it('still leads to NAT, after the test that tells', async () => {
    const { cause } = await judged(...filesOf({ n3: [...ECHO, ...pings()] }));
    expect(cause.remedy.steps[0]).toMatch(/^Ping a second host/);
    expect(cause.remedy.steps.join()).toContain('MASQUERADE');
    expect((await judged(...filesOf({ n3: pings() }))).notes.join()).toContain('iptables -t nat');
  });
});

it('raises nothing for a capture that drops 30% at random', async () => {
  let state = 1;
  const random = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
  for (let run = 0; run < 30; run++) {
    const n3 = pings((number) => number < 24).concat(pongs((number) => number < 24));
    expect(await answerTo({ n3: n3.filter(() => random() > 0.3) })).toMatch(/^(healthy|inconclusive)$/);
  }
});

it.each([-3600, -30, -0.002, 3, 3600])('follows packets through NAT with the clock of N6 off by %d s', async (skew) => {
  const n3 = [...ECHO, ...both(always, never)];
  const out = [...leaving(NAT), ...leaving(NAT, OTHER_WEB)];
  expect(await answerTo({ n3, n6: later(skew, out) })).toBe('dn data-network-silent medium');
  expect(await answerTo({ n3, n6: later(skew, [...out, ...returning(NAT)]) })).toBe(
    'upf downlink-not-tunnelled medium',
  );
});

describe('N3 and N6 are captured over different times', () => {
  const [late, lossy] = [(number) => number >= 40, (number) => number % 5 !== 2];
  const onN6 = (source, asked, answered = asked, ttl = 63) =>
    [WEB, OTHER_WEB].flatMap((far) => [
      ...each((time, number) => plain(time + 0.001, 'ping', source, far, { number, ttl }), asked),
      ...each((time, number) => plain(time + 0.005, 'pong', far, source, { number }), answered),
    ]);
  const onTun = (asked, answered) => onN6(ONE, asked, answered, 64);
  const syns = [0, 1, 3, 7].map((second) => plain(START + second, 'syn', NAT, WEB, { ttl: 63 }));
  const stall = (to, from) => [0, 1, 3, 7].map((second) => plain(START + from + second, 'large', WEB, to));
  const opening = [up(START + 1, 'syn', ONE, WEB), down(START + 1.01, 'accept', ONE, WEB)];
  const burst = [WEB, OTHER_WEB, DNS].map((far) => up(START + 10, 'ping', ONE, far, { number: 20 }));
  const between = (from, to) => (number) => number >= from && number < to;
  const outside = (from, to) => (number) => number < from || number >= to;
  const dnsOnN6 = [plain(START + 1.001, 'syn', NAT, WEB, { ttl: 63 }), plain(START + 1.005, 'accept', WEB, NAT)];

  it.each([
    ['all is answered', { n3: both(late), n6: onN6(NAT, always) }, 'healthy'],
    ['SYNs go unanswered before N3 begins', { n3: both(late), n6: [...syns, ...onN6(NAT, late)] }, 'inconclusive'],
    [
      'a phone ignores pings then',
      {
        n3: both(late),
        n6: [...onN6(ONE, late), ...each((time, number) => plain(time, 'ping', WEB, ONE, { number }), early)],
      },
      'healthy',
    ],
    ['a download stalls then', { n3: both(late), n6: [...stall(NAT, 0), ...onN6(NAT, late)] }, 'inconclusive'],
    [
      'it stalls after N3 has ended, which does not show that the UPF keeps it',
      { n3: [...opening, ...both(early)], n6: [...onN6(ONE, always), ...stall(ONE, 15)] },
      'inconclusive',
    ],
    ['pings stop being answered then', { n3: both(early), n6: onN6(NAT, always, between(0, 30)) }, 'inconclusive'],
    [
      'N3 ends between some asks and their answers',
      { n3: [...both(early), ...burst], n6: onN6(NAT, always) },
      'healthy',
    ],
    [
      'N3 ends within a second of the last answer',
      { n3: both(between(0, 22), early), n6: onN6(NAT, always) },
      'inconclusive',
    ],
    [
      'answers come back only after N3 has ended',
      { n3: [...ECHO, ...both(early, never)], n6: onN6(ONE, always, late) },
      'dn data-network-silent medium',
    ],
    [
      'N6 ends with the first ask that goes unanswered',
      { n3: both(between(0, 29), early), n6: onN6(NAT, between(0, 21), early) },
      'dn data-network-silent low',
    ],
    [
      'the TUN device loses nothing while N3 does',
      { n3: both(always, lossy), tun: onTun(always) },
      'transport packet-loss medium',
    ],
    [
      'it was captured before the loss began',
      { n3: both(always, (number) => early(number) || lossy(number)), tun: onTun(early) },
      'upf packet-loss low',
    ],
    [
      'N6 has an outage at another time than N3',
      {
        n3: both(between(25, 60), (number) => number >= 25 && outside(35, 45)(number)),
        n6: onN6(ONE, always, outside(5, 15)),
      },
      'upf traffic-outage medium',
    ],
    [
      'N6 ends before the first look-up',
      {
        n3: [
          ...opening,
          ...both(always),
          ...later(
            5,
            queries((number) => number >> 1),
          ),
        ],
        n6: dnsOnN6,
      },
      'dns dead-dns-server low',
    ],
  ])('and %s', async (_, files, answer) => expect(await answerTo(files)).toBe(answer));
});

describe.each([0.002, -4])('N3 on the gNB and on the UPF, %d s apart', (skew) => {
  const lossy = (number) => number % 5 !== 2;
  const lapsing = (number) => number < 20 || number > 34;
  it.each([
    ['all passes', both(always), both(always), 'healthy'],
    ['the uplink stops between them', both(always, early), both(early), 'transport n3-blocked medium'],
    ['the downlink does', both(always, early), both(always), 'transport n3-blocked medium'],
    ['the uplink gets across, and no further', both(always, early), both(always, early), 'upf no-data medium'],
    ['the downlink is lossy between them', both(always, lossy), both(always), 'transport packet-loss medium'],
    ['it stops there for a while', both(always, lapsing), both(always), 'transport traffic-outage medium'],
    ['one was stopped before the fault', both(always, early), both((number) => number < 10), 'upf no-data medium'],
    ['one has the uplink alone', both(always, never), both(always), 'inconclusive'],
  ])('where %s', async (_, gnb, upf, answer) => expect(await answerTo({ gnb, upf: later(skew, upf) })).toBe(answer));
});

describe("the UPF's file has another pool than the SMF's", () => {
  const SILENT = [...ECHO, ...both(always, never)];
  const from = (gateway) => [plain(START, 'pong', gateway, '10.99.0.9')];
  const causeOf = async (files) =>
    (await judged(copied(OPEN5GS, { 'upf.yaml': [/10\.45/g, '10.46'] }), ...filesOf(files))).cause;

  it.each([
    ["answers come back for the SMF's", [...leaving(NAT), ...returning(NAT)], 'upf.yaml'],
    ["the host sends from the SMF's gateway", from('10.45.0.1'), 'upf.yaml'],
    ['the host sends from its own', from('10.46.0.1'), 'smf.yaml'],
  ])('and the packets tell which is odd where %s', async (_, n6, file) => {
    const { setting, rivals } = await causeOf({ n3: SILENT, n6 });
    expect(setting.file).toContain(file);
    expect(rivals.map(({ lost_because }) => lost_because).join()).toMatch(/SMF's pool|its own pool/);
  });

  it('and missing NAT stays the cause if the gateway answers', async () => {
    const n3 = [...SILENT, ...pings(always, '10.45.0.1'), ...pongs(always, '10.45.0.1')];
    expect(await causeOf({ n3, n6: leaving(ONE) })).toMatchObject({
      category: 'no-return-route',
      remedy: { kind: 'manual' },
    });
  });

  it('and missing NAT stays open if nothing tells', async () => {
    const { confidence, rivals, remedy } = await causeOf({ n3: SILENT, n6: leaving(ONE) });
    expect(confidence).toBe('medium');
    expect(rivals.map(({ summary }) => summary).join()).toContain('No NAT');
    expect(remedy.steps.join()).toMatch(/^First see that the UPF runs with this file.*MASQUERADE/);
  });

  it('and explains nothing if it is of another host than the one in the captures', async () => {
    const files = written({ 'smf.yaml': smfWith('10.60.0.0/15'), 'upf.yaml': readFileSync(join(OPEN5GS, 'upf.yaml')) });
    const { cause } = await judged(files, ...recorded('upf-buffers-uplink', 'n2-n4', 'n3'));
    expect(cause).toMatchObject({ category: 'no-data', remedy: { kind: 'manual' } });
  });
});

describe('only DNS is silent', () => {
  const causeWith = async (...points) =>
    (
      await judged(
        written({ 'smf.yaml': smfWith('10.60.0.0/15') }),
        ...recorded('dns-filtered', 'n2-n4', 'n3', ...points),
      )
    ).cause;

  it("and is missing from the UPF's outer link", async () => {
    expect(await causeWith('n6')).toMatchObject({ nf: 'upf', category: 'filtered', remedy: { kind: 'manual' } });
  });

  it("and with no N6, the SMF's line has no value, and comes behind the test that tells", async () => {
    const { setting, remedy } = await causeWith();
    expect(setting.wanted).toBeNull();
    expect(remedy.steps.join()).toMatch(/^Check it from the UPF's host.*the SMF is right and a filter stops/);
  });

  it.each([
    ['its host answers pings', [...pings(always, DNS), ...pongs(always, DNS)]],
    ['a second server is as silent', each((time, number) => up(time, 'query', ONE, OTHER_WEB, { number }))],
  ])('and its address is not suspected where %s', async (_, more) => {
    const { cause } = await judged(
      ...filesOf({ n3: [...pings(), ...pongs(), ...queries((number) => number), ...more] }),
    );
    expect(cause).toMatchObject({ title: 'DNS is filtered, or its server is down', remedy: { kind: 'manual' } });
  });
});

it.each([
  ['dns-filtered', 'n6-tun', 'inconclusive'],
  ['snat-address-wrong', 'n6', 'inconclusive'],
  ['healthy-two-gnbs', 'n6', 'healthy'],
])('judges %s by its signalling and %s alone', async (name, point, verdict) => {
  expect((await judged(...recorded(name, 'n2-n4', point))).verdict).toBe(verdict);
});

it('is not healthy where N6, captured after N3, holds only the search for its next hop', async () => {
  const [signalling, n3, n6] = recorded('n6-gateway-gone', 'n2-n4', 'n3', 'n6');
  const recordsIn = (path) => recordsOf(gunzipSync(readFileSync(path)));
  const start = recordsIn(n3).records[0].readUInt32LE();
  const partOf = (path, name, keeps) => {
    const { header, records } = recordsIn(path);
    const kept = records.filter((record) => keeps(record.readUInt32LE() - start));
    return saved(scratch(), name, Buffer.concat([header, ...kept]));
  };
  const before = [signalling, partOf(n3, 'n3.pcap', (second) => second < 4)];
  expect((await judged(...before)).verdict).toBe('healthy');
  const after = partOf(n6, 'n6.pcap', (second) => second >= 7);
  expect((await judged(...before, after)).verdict).toBe('inconclusive');
});

it.each([
  ['the same address is answered later', 300, ONE, true],
  ['it was answered earlier', -300, ONE, false],
  ['only another address is', 300, '10.45.0.9', false],
])('judges a silence of a phone that nothing names, where %s', async (_, seconds, phone, over) => {
  const works = each((time, number) => [
    up(time, 'ping', phone, WEB, { number }),
    down(time + 0.01, 'pong', phone, WEB, { number }),
  ]);
  const { cause } = await judged(
    ...filesOf({ one: [...pings(always), ...leaving(ONE)], other: later(seconds, works) }),
  );
  expect(cause).toMatchObject({ nf: 'upf', over });
});
