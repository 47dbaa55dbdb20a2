// What a phone and a far host say to each other, as one capture point has it. Times are seconds from the start.
import type { Packet } from './packets';
import { arp, bounce, down, GNB, gtp, type Kind, type Options, plain, tunnelled, UPF, up } from './traffic';

export const [ONE, TWO, THREE, FOUR] = ['10.45.0.2', '10.45.0.3', '10.45.0.4', '10.45.0.5'];
export const [WEB, OTHER_WEB, THIRD_WEB] = ['203.0.113.10', '203.0.113.20', '203.0.113.30'];
export const [DNS, OTHER_DNS] = ['198.51.100.53', '198.51.100.54'];
/** The pool's gateway, the UPF's address on N6, and its next hop there. */
export const [GATEWAY, NAT, ROUTER] = ['10.45.0.1', '192.0.2.2', '192.0.2.1'];
export const [OTHER_GNB, OTHER_UPF] = ['10.1.0.4', '10.1.0.5'];

/** Chooses among packets, by their time or their place from 0. */
type Choice = (time: number, place: number) => boolean;

export const always: Choice = () => true;
export const never: Choice = () => false;
export const before =
  (end: number): Choice =>
  (time) =>
    time < end;
export const exceptFrom =
  (start: number, end: number): Choice =>
  (time) =>
    time < start || time >= end;
/** `count` of them, none next to another, and neither the first nor the second. */
export const scattered =
  (count: number, apart = 3): Choice =>
  (_, place) =>
    place % apart === 2 && place < count * apart;
export const allBut =
  (count: number, apart?: number): Choice =>
  (time, place) =>
    !scattered(count, apart)(time, place);

/** The seconds after which an ask from N3 passes each point, and its answer does. */
const DELAYS = { n3: [0, 0.01], tun: [0.001, 0.006], routed: [0.002, 0.005], nat: [0.002, 0.005] } as const;

interface Times {
  readonly from?: number;
  /** The last comes before this. */
  readonly to?: number;
  readonly step?: number;
}

interface Talk extends Times, Options {
  readonly phone?: string;
  readonly far?: string;
  /** `tun`: as it comes out of the tunnel. `routed` and `nat`: on the UPF's outer link, without NAT and with it. */
  readonly at?: keyof typeof DELAYS;
}

interface Asking extends Talk {
  readonly asked?: Choice;
  readonly answered?: Choice;
}

/** Two a second, for ten seconds. */
export function timesOf({ from = 0, to = 10, step = 0.5 }: Times = {}): number[] {
  return Array.from({ length: Math.ceil((to - from) / step - 1e-6) }, (_, place) => from + place * step);
}

export function sent(time: number, kind: Kind, talk: Talk = {}): Packet {
  const { phone = ONE, far = WEB, at = 'n3' } = talk;
  if (at === 'n3') return up(time, kind, phone, far, talk);
  const ttl = at === 'tun' ? 64 : 63;
  return plain(time + DELAYS[at][0], kind, at === 'nat' ? NAT : phone, far, { ttl, ...talk });
}

/** `time` is that of what it answers. */
export function returned(time: number, kind: Kind, talk: Talk = {}): Packet {
  const { phone = ONE, far = WEB, at = 'n3' } = talk;
  const later = time + DELAYS[at][1];
  return at === 'n3' ? down(later, kind, phone, far, talk) : plain(later, kind, far, at === 'nat' ? NAT : phone, talk);
}

/** Each pair of hosts counts from elsewhere, and alike at every point. With a `number`, it is one ask again and again. */
function exchange(talk: Asking, ask: Kind, answer: (time: number, own: Talk) => Packet[]): Packet[] {
  const { phone = ONE, far = WEB, step = 0.5, asked = always, answered = always } = talk;
  const first = [...(phone + far)].reduce((hash, letter) => (hash * 131 + letter.charCodeAt(0)) % 60_013, 0);
  return timesOf(talk).flatMap((time, place) => {
    const own = { number: first + Math.round(time / step), ...talk };
    return [...(asked(time, place) ? [sent(time, ask, own)] : []), ...(answered(time, place) ? answer(time, own) : [])];
  });
}

export function pings(talk: Asking = {}): Packet[] {
  const [ask, answer] = talk.far?.includes(':') ? (['ping6', 'pong6'] as const) : (['ping', 'pong'] as const);
  return exchange(talk, ask, (time, own) => [returned(time, answer, own)]);
}

/** To two far hosts, so that no one host is to blame. */
export const pingsToTwo = (talk: Asking = {}): Packet[] => [WEB, OTHER_WEB].flatMap((far) => pings({ ...talk, far }));

export function queries({ failed = never, ...talk }: Asking & { readonly failed?: Choice } = {}): Packet[] {
  const places = timesOf(talk);
  return exchange({ far: DNS, ...talk }, 'query', (time, own) => [
    returned(time, failed(time, places.indexOf(time)) ? 'servfail' : 'reply', own),
  ]);
}

/** The phone acknowledges each accept that has `reached` it. */
export function handshakes({ reached = always, ...talk }: Asking & { readonly reached?: Choice } = {}): Packet[] {
  const places = timesOf(talk);
  return exchange(talk, 'syn', (time, own) => [
    returned(time, 'accept', own),
    ...(reached(time, places.indexOf(time)) ? [sent(time + 0.02, 'ack', own)] : []),
  ]);
}

interface Transfer extends Talk {
  readonly isUpload?: boolean;
  /** Lost after the capture point, so it is seen twice. */
  readonly twice?: Choice;
  /** Lost before the capture point, so it is seen only after the next. */
  readonly late?: Choice;
  /** It arrived, and the capture dropped it. */
  readonly dropped?: Choice;
}

const SEGMENT_BYTES = 1400;
const segment = (time: number, place: number, talk: Transfer): Packet =>
  (talk.isUpload ? sent : returned)(time, talk.isUpload ? 'upload' : 'large', {
    ...talk,
    number: 1 + place * SEGMENT_BYTES,
  });
const receipt = (time: number, talk: Transfer): Packet =>
  talk.isUpload ? returned(time, 'receipt', talk) : sent(time + 0.02, 'ack', talk);

/** Full-size segments on an open connection, a quarter of a second apart. */
export function transfer(talk: Transfer = {}): Packet[] {
  const { twice = never, late = never, dropped = never, step = 0.25 } = talk;
  return timesOf({ ...talk, step }).flatMap((time, place) => [
    ...(late(time, place) || dropped(time, place) ? [] : [segment(time, place, talk)]),
    ...(twice(time, place) ? [segment(time + 0.1, place, talk)] : []),
    ...(late(time, place) ? [segment(time + step + 0.1, place, talk)] : []),
    receipt(time, talk),
  ]);
}

/** One full-size segment at `from`, which is sent again each second. */
export const stall = (talk: Transfer = {}): Packet[] =>
  timesOf({ from: 1, to: 5, step: 1, ...talk }).map((time) => segment(time, 0, talk));

/** A host looks for a neighbour once a second, in vain. */
export const search = (by: string, target: string, times: Times = {}): Packet[] =>
  timesOf({ step: 1, ...times }).map((time) => arp(time, 'request', by, target));

/** An Echo that the UPF answers, which shows the file to hold both directions. */
export const echo = (time = 0): Packet[] => [gtp(time, GNB, UPF, 'echo'), gtp(time + 0.01, UPF, GNB, 'echoed')];

/** A host announces itself, which shows only that the capture was running. */
export const running = (...times: number[]): Packet[] =>
  times.map((time) => arp(time, 'request', '10.9.9.9', '10.9.9.9'));

export const ICMP_ERRORS = {
  network: '0300',
  host: '0301',
  protocol: '0302',
  port: '0303',
  tooBig: '0304',
  prohibited: '030d',
  loop: '0b00',
} as const;

/** An ICMP error for each ask, which comes down the tunnel. Its `ttl` is 64 from the UPF's own host. */
export function errorsDown(
  reason: keyof typeof ICMP_ERRORS,
  by: string,
  { ttl = 64, kind = 'ping', ...talk }: Talk & { readonly kind?: Kind } = {},
): Packet[] {
  const { phone = ONE, far = WEB } = talk;
  return timesOf(talk).map((time) =>
    tunnelled(bounce(plain(time, kind, phone, far), by, ICMP_ERRORS[reason], ttl), false, phone, talk),
  );
}
