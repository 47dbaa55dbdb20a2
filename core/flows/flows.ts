import type { CaptureFile, CaptureSummary } from '../capture/capture-set';
import type { Origin } from '../capture/packet';
import { type DecodeResult, decodeCaptures } from '../protocols/decoder';
import type { ConnectFailure, Plane } from '../protocols/messages';
import type { FailedCall, Happening } from './calls';
import { failedConnections, foldHops } from './hops';
import { type Horizon, Ledger } from './ledger';
import { N2Flow, type Offer } from './n2-flow';
import { N4Flow } from './n4-flow';
import type { Peers } from './peers';
import type { Procedure } from './procedure';
import { ownerOf, SbiFlow } from './sbi-flow';
import type { Subscriber, Subscribers } from './subscribers';
import type { Subscriptions } from './subscriptions';
import { mergeViews } from './views';

/** A port scan must not fill memory. A dead NF shows in far fewer. */
const MOST_CONNECT_FAILURES = 200_000;

/** Everything that a set of captures says, joined across the three planes. */
export interface Flows extends DecodeResult {
  readonly messages: Readonly<Record<Plane, number>>;
  readonly procedures: readonly Procedure[];
  readonly failedCalls: readonly FailedCall[];
  readonly happenings: readonly Happening[];
  /** Whom each message is about, in the order in which decoding gives them. */
  readonly owners: readonly (Subscriber | undefined)[];
  readonly offers: readonly Offer[];
  readonly peers: Peers;
  readonly subscribers: Subscribers;
  readonly subscriptions: Subscriptions;
  readonly registered: ReadonlyMap<string, Origin>;
}

export function followCaptures(files: readonly CaptureFile[], onProgress?: (bytesRead: number) => void): Flows {
  const ledger = new Ledger();
  const [n2, n4, sbi] = [new N2Flow(ledger), new N4Flow(ledger), new SbiFlow(ledger)];
  const owners: (Subscriber | undefined)[] = [];
  const connectFailures: ConnectFailure[] = [];
  const decoded = decodeCaptures(
    files,
    {
      ngap: (message) => owners.push(n2.message(message)),
      associationEnded: (end) => n2.ended(end),
      pfcp: (message) => owners.push(n4.message(message)),
      request: (request) => {
        sbi.request(request);
        owners.push(ownerOf(request));
      },
      response: (response) => {
        sbi.response(response);
        owners.push(response.request && ownerOf(response.request));
      },
      abort: (abort) => sbi.abort(abort),
      connectFailed: (failure) => {
        if (connectFailures.length < MOST_CONNECT_FAILURES) connectFailures.push(failure);
      },
    },
    { onProgress },
  );
  const horizon = horizonOf(decoded.captures);
  for (const flow of [n2, n4, sbi]) flow.finish(horizon);
  const { peers, subscribers, happenings } = ledger;
  peers.settle();
  return {
    ...decoded,
    messages: { n2: n2.messages, n4: n4.messages, sbi: sbi.messages },
    procedures: mergeViews(ledger.procedures),
    failedCalls: foldHops([...ledger.failedCalls, ...failedConnections(connectFailures, peers)], peers),
    // In a capture that drops packets, a missing heartbeat proves nothing.
    happenings: happenings.filter(({ kind }) => kind !== 'heartbeats-stopped' || !decoded.losses.gaps),
    owners,
    offers: n2.offers,
    peers,
    subscribers,
    subscriptions: sbi.subscriptions,
    registered: sbi.registered,
  };
}

/**
 * A file of one plane ends with that plane's last packet, which for a silent peer is the unanswered request itself.
 * Files that overlap it were captured alongside, and show how long the capture went on. A file that is cut off does not.
 */
function horizonOf(captures: readonly CaptureSummary[]): Horizon {
  const ends = new Map(
    captures.map((own) => {
      const alongside =
        own.ending === 'end' ? captures.filter(({ start, end }) => start <= own.end && end >= own.start) : [];
      return [own.name, Math.max(own.end, ...alongside.map(({ end }) => end))];
    }),
  );
  return (file) => ends.get(file) ?? 0;
}
