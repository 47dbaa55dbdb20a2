// The call flows and frames that go with an incident where its trace does not: into an export, and to a model.
import type { PacketIndex } from '../trace/captures/packet-index';
import { Paths } from '../trace/captures/paths';
import { Flow } from '../trace/captures/queries/flow';
import { decodeFrames } from '../trace/captures/queries/frames';
import { identitiesOf, subscribersNamed } from '../trace/captures/queries/identities';
import { unique } from '../wording';
import type { Exhibits, Ladder } from './exhibits';
import type { Facts } from './facts';
import { is } from './observation';

const MOST = { failed: 12, healthy: 2, rungs: 240, identities: 8, paths: 4 } as const;
/** A long history is picked up this long before the subscriber's first trouble. */
const LEAD_SECONDS = 60;

interface Chosen {
  readonly name: string;
  readonly failed: boolean;
  /** When its first failure began, or else its first success. */
  readonly since: number;
}

export function excerptFrames(index: PacketIndex | undefined, facts: Facts): Omit<Exhibits, 'lines'> {
  if (!index) return { frames: [], ladders: [], sbi_ports: [] };
  const ladders = laddersOf(index, choose(facts));
  const cited = [...facts.evidence, ...facts.folded].flatMap(({ citations }) =>
    citations.filter((each) => 'frame' in each),
  );
  const rungs = ladders.flatMap(({ rungs, paths = [] }) => [...rungs, ...paths.flatMap((path) => path.rungs)]);
  const places = [...cited, ...rungs];
  const kept = places.length > 0 ? decodeFrames(index, places) : [];
  const isKept = new Set(kept.map(({ file, frame }) => `${file} ${frame}`));
  const frames = [...kept, ...trafficFrames(facts).filter(({ file, frame }) => !isKept.has(`${file} ${frame}`))];
  return { frames, ladders, sbi_ports: index.manifest.sbiPorts };
}

/** A packet that is first cited once its original is gone has no headers kept, and stands for itself by what it showed. */
function trafficFrames({ evidence }: Facts): Exhibits['frames'] {
  return evidence
    .filter((finding) => is(finding, 'no-data', 'carried'))
    .flatMap(({ entry, time, citations }) =>
      citations
        .filter((each) => 'frame' in each)
        .map(({ file, frame }) => ({
          file,
          frame,
          time,
          link_type: 0,
          length: 0,
          layers: [
            {
              name: 'User plane',
              fields: [['Shows', entry]] as [string, string][],
            },
          ],
        })),
    );
}

function laddersOf(index: PacketIndex, chosen: readonly Chosen[]): Ladder[] {
  if (chosen.length === 0) return [];
  const numbers = subscribersNamed(
    index,
    chosen.map(({ name }) => name),
  );
  const identities = identitiesOf(index, [...numbers.values()]);
  const paths = new Paths(index);
  return chosen.flatMap(({ name, failed, since }) => {
    const subscriber = numbers.get(name);
    if (subscriber === undefined) return [];
    const flow = new Flow(index, subscriber);
    const from = flow.placeOf(since - LEAD_SECONDS);
    const rungs = flow.page(from, MOST.rungs).map(({ name: _, ...rung }) => rung);
    const others = (identities.get(subscriber) ?? []).map(({ identity }) => identity).filter((each) => each !== name);
    const omitted = flow.length - from - rungs.length;
    const own = paths.of(subscriber).slice(0, MOST.paths);
    return { subscriber: name, identities: others.slice(0, MOST.identities), failed, rungs, omitted, paths: own };
  });
}

/** One subscriber of each kind of failure comes before a second of any, and then a few to compare them with. */
function choose({ evidence, cohorts }: Facts): Chosen[] {
  const onWire = evidence.filter(({ source }) => source === 'pcap');
  const firstTimes = (signal: string): Map<string, number> => {
    const shares = onWire.filter((each) => each.signal === signal).flatMap((each) => each.shares);
    const times = shares.flatMap(({ cohort, start }) =>
      (cohorts[cohort]?.sample ?? []).map((name) => [name, start] as const),
    );
    return new Map(times.reverse());
  };
  const [failed, completed] = [new Map([...firstTimes('no-data'), ...firstTimes('failed')]), firstTimes('completed')];
  const leaders = evidence
    .filter(({ signal }) => signal === 'failed' || signal === 'no-data')
    .flatMap(({ shares: [first] }) => cohorts[first?.cohort ?? -1]?.sample[0] ?? []);
  const troubled = unique([...leaders, ...[...failed.keys()].sort()]).filter((name) => failed.has(name));
  const healthy = [...completed.keys()].filter((name) => !failed.has(name)).sort();
  return [...troubled.slice(0, MOST.failed), ...healthy.slice(0, MOST.healthy)].map((name) => ({
    name,
    failed: failed.has(name),
    since: failed.get(name) ?? completed.get(name) ?? 0,
  }));
}
