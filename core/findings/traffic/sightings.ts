// What the packets show of subscribers' own traffic.
import type { Flows } from '../../flows/flows';
import type { Kpis } from '../../flows/kpis';
import { NO_ONE } from '../../flows/subscribers';
import type { LogFile } from '../../logs/files';
import type { NamedPoint } from '../../trace/captures/paths';
import { wordOf } from '../../trace/dictionary';
import { counted } from '../../wording';
import type { Lookout } from '../captures/lookout';
import { citeFrames } from '../citation';
import type { Observation, Stop } from '../observation';
import { NOBODY, type Sighting } from '../sighting';
import type { Break } from './break';
import { walk } from './breaks';
import { Contrast } from './contrast';
import { directionsSeen, isAnsweredUnseen, isAnyQuiet, needsBothDirections } from './directions';
import { holdersIn } from './holders';
import { Account } from './ledger';
import { mayBeLossy } from './losses';
import { measureTraffic } from './measures';
import { type Observed, observeAll } from './observing';
import { isUnansweredOutside } from './outside';
import { explainByPaging } from './paged';
import { type Outside, outsideOf, pointsAlong, totalsOf } from './points';

/** One session's path, as it was judged. */
export interface Followed {
  readonly account: Account;
  readonly outside: Outside;
  readonly points: readonly NamedPoint[];
  readonly broken?: Observed;
}

export interface TrafficReport {
  readonly sightings: Sighting[];
  readonly followed: readonly Followed[];
  readonly kpis: Pick<Kpis, 'traffic'>;
  /** What was seen of the user plane, for a verdict to say. */
  readonly summary: string;
  /** Why it cannot be called healthy, though no fault is shown. */
  readonly doubt?: string;
}

export const NO_TRAFFIC: TrafficReport = {
  sightings: [],
  followed: [],
  kpis: {},
  summary: 'The user plane was not seen. If phones have no data, capture a ping from one on N3 and N6.',
};

/** What a capture of the uplink alone looks like, with and without N6 beside it. */
const SILENCES_ON_N3: readonly Stop[] = ['n3', 'lost-up', 'returned-to-upf'];
const MERE_SILENCES: readonly Stop[] = [...SILENCES_ON_N3, 'inside-upf', 'untranslated', 'translated'];

const COMMON = { source: 'pcap', reporter: null } as const;
const DOUBTS = {
  oneWay: 'N3 is seen in one direction only, so nothing shows that all traffic is answered. Capture both.',
  uplinkOnly:
    "N3 is seen in one direction only: either nothing is answered, or the capture lacks the downlink. If the phones get no answers, check the UPF's forwarding and NAT first: sysctl net.ipv4.ip_forward, iptables -t nat -L POSTROUTING -nv. To tell, capture on the UPF: tcpdump -i any 'udp port 2152 or icmp or arp'.",
  leaky:
    'The capture dropped packets, so it cannot show why TCP segments are sent again. Capture N3 again, with tcpdump -s 160 -B 65536.',
  lossy:
    'Some sessions lose a large share of their packets, but too few were captured to tell a fault from chance. Capture N3 for longer, while a phone downloads.',
  noN3: "Traffic that may be the phones' goes unanswered, while N3 is not in view. Capture both on the UPF: tcpdump -i any.",
  oneHost:
    "Some traffic goes unanswered, and nothing shows whether a far host, the path or the capture is at fault. Ping two hosts from a phone, and capture on the UPF: tcpdump -i any 'udp port 2152 or icmp or arp'.",
} as const;

/** What one recording shows. */
interface Walked extends Pick<TrafficReport, 'followed' | 'doubt'> {
  readonly sides?: ReturnType<typeof directionsSeen>;
}

export function sightTraffic(lookout: Lookout, logs: readonly LogFile[]): TrafficReport {
  const { flows } = lookout;
  const walks = flows.recordings.map((recording) => walkRecording({ ...flows, ...recording }));
  const followed = walks.flatMap((each) => each.followed);
  const doubt = walks.find((each) => each.doubt)?.doubt;
  if (followed.length === 0) return { ...NO_TRAFFIC, doubt };

  const subscribers = subscribersOf(followed, lookout, logs);
  const accounts = followed.map(({ account }) => account);
  const answered = new Set(accounts.filter((account) => account.down.some((leg) => account.heardOn(leg) > 0)));
  const kpi = measureTraffic(accounts, answered, followed.filter(({ broken }) => broken).length);
  const seenOn = totalsOf(followed.map(({ points }) => points)).map(({ name }) => name.slice(0, 2));
  const lastWorked = lastWorkedBy(walks.length > 1 ? followed : []);
  const oneSide = walks.find(({ sides }) => sides && sides !== 'both')?.sides;
  return {
    sightings: followed.flatMap((each, at) => sightingsOf(each, subscribers[at] as number, lookout, lastWorked)),
    followed,
    kpis: { traffic: kpi },
    summary: [
      `On the user plane (${[...new Set(seenOn)].join(', ')}), ${counted(kpi.sessions, 'session carries', 'sessions carry')} traffic, and ${kpi.asking === 0 ? 'no phone asks for an answer' : `${counted(kpi.answered, 'gets', 'get')} answers`}.`,
      ...(oneSide ? [`Only the ${oneSide} is in view, so a fault in the other direction would not show.`] : []),
      ...(flows.traffic.isPartial ? ['Only the first tunnels were followed.'] : []),
    ].join(' '),
    doubt,
  };
}

function walkRecording(flows: Flows): Walked {
  const { traffic, sessions, horizon } = flows;
  const dnnOf = (session: number): string | undefined =>
    wordOf(sessions.dnns.words, sessions.rows.columns.dnn[session] as number);
  const all = traffic.paths.map((path) => new Account(path, dnnOf(path.session), horizon));
  const contrast = new Contrast(all, traffic, flows.captures);
  const { breaks: found, undecided } = walk(all, contrast);
  const sides = directionsSeen(flows, all, contrast);
  const isOneWayForSure = isAnsweredUnseen(all);
  const isCapturesDoing = ({ stop }: Break): boolean =>
    sides === 'uplink' && (isOneWayForSure ? MERE_SILENCES : SILENCES_ON_N3).includes(stop);
  const breaks = new Map([...found].filter(([, each]) => !isCapturesDoing(each)));
  explainByPaging(breaks, flows);
  const accounts = all.filter(
    (account) => breaks.has(account) || account.path.up.length + account.path.down.length > 0,
  );
  const isSilentOnN6 = isUnansweredOutside(flows, accounts, contrast);
  if (accounts.length === 0) return { followed: [], doubt: isSilentOnN6 ? DOUBTS.noN3 : undefined };

  const routes = accounts.map((account) => {
    const outside = outsideOf(account, contrast);
    return { account, outside, points: pointsAlong(account, outside) };
  });
  const points = new Map(routes.map(({ account, points }) => [account, points]));
  const broken = observeAll(breaks, accounts, points, flows, contrast);
  const followed = routes.map((route) => ({ ...route, broken: broken.get(route.account) }));
  const mayHideBreak =
    sides !== 'both' &&
    (needsBothDirections(accounts, contrast) || (sides === 'downlink' && isAnyQuiet(flows, accounts)));
  const isSetAside = breaks.size < found.size;
  const doubts: [boolean, string][] = [
    [isSetAside && !isOneWayForSure, DOUBTS.uplinkOnly],
    [isSetAside || mayHideBreak, DOUBTS.oneWay],
    [undecided.length > 0, DOUBTS.oneHost],
    [accounts.some((account) => contrast.drops.mayHideLoss(account)), DOUBTS.leaky],
    [breaks.size === 0 && mayBeLossy(accounts, contrast), DOUBTS.lossy],
    [isSilentOnN6, DOUBTS.noN3],
  ];
  return { followed, sides, doubt: doubts.find(([isSo]) => isSo)?.[1] };
}

/** In the roster: as the signalling tells it, or for a broken path that it does not name, as the logs do. */
function subscribersOf(followed: readonly Followed[], lookout: Lookout, logs: readonly LogFile[]): number[] {
  const { names } = lookout.sighter;
  const signalled = followed.map(({ account: { path } }) =>
    lookout.numberOf(path.session === 0 ? NO_ONE : (lookout.flows.sessions.rows.columns.alias[path.session] as number)),
  );
  const sought = followed.map(({ account, broken }, at) =>
    broken && !names.hasSupi(signalled[at] as number) ? account.phone : undefined,
  );
  const holders = holdersIn(logs, new Set(sought.filter((each) => each !== undefined)));
  return signalled.map((number, at) => {
    const supi = holders.get(sought[at] ?? '');
    return supi ? names.numberOf(supi) : number;
  });
}

/** By a phone's address, when it was last answered on a path with no fault. */
function lastWorkedBy(followed: readonly Followed[]): Map<string | undefined, number> {
  const sound = followed.filter(({ broken, account }) => !broken && account.phone !== undefined);
  return new Map(sound.map(({ account }) => [account.phone, account.proof(false)?.time ?? 0]));
}

function sightingsOf(
  { account, broken }: Followed,
  subscriber: number,
  lookout: Lookout,
  lastWorked: ReadonlyMap<string | undefined, number>,
): Sighting[] {
  const seen = (what: Observation, { start, end, packets }: Pick<Break, 'start' | 'end' | 'packets'>): Sighting => ({
    what,
    subscriber,
    start,
    end,
    time: start,
    count: 1,
    proof: () => ({ citations: citeFrames(packets[0], packets.at(-1), ...packets.slice(1, 3), packets.at(-2)) }),
  });
  const proof = account.proof(broken?.what.about === 'gnb');
  const works = lookout.sighter.observations.of({ ...COMMON, signal: 'carried', about: 'upf', address: account.upf });
  const asOfNow = ({ what, found }: Observed): Observation =>
    subscriber === NOBODY && (lastWorked.get(account.phone) ?? 0) > found.end
      ? lookout.sighter.observations.of({ ...what, answered_since: true })
      : what;
  return [
    ...(broken ? [seen(asOfNow(broken), broken.found)] : []),
    ...(proof ? [seen(works, { start: proof.time, end: proof.time, packets: [proof] })] : []),
  ];
}
