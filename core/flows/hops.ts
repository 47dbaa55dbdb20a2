import type { ConnectFailure } from '../protocols/messages';
import { NGAP_PORT } from '../protocols/ngap/n2-reader';
import { PFCP_PORT } from '../protocols/pfcp/n4-reader';
import type { FailedCall } from './calls';
import type { Peers } from './peers';

const OWN_PORTS = { n2: NGAP_PORT, n4: PFCP_PORT } as const;
/** Everything on a host may talk to these ports, so they do not mark a stranger as an NF. */
const COMMON_PORTS: readonly number[] = [80, 443];

/** Of all the connections that failed, those that were meant for an element of the core. */
export function failedConnections(failures: readonly ConnectFailure[], peers: Peers): FailedCall[] {
  const sbi = peers.all().filter(({ plane, served, declared }) => plane === 'sbi' && (served.size > 0 || declared));
  const sbiPorts = new Set(sbi.map(({ endpoint }) => endpoint.port).filter((port) => !COMMON_PORTS.includes(port)));
  return failures.flatMap(({ plane, client, server, attempt, refusal, reason }): FailedCall[] => {
    const ownPort = plane === 'sbi' ? sbiPorts.has(server.port) : server.port === OWN_PORTS[plane];
    const known = peers.find(plane, server);
    // On N4 a peer is an address, and other UDP to that address is not PFCP.
    if (!ownPort && (!known || (plane === 'n4' && known.endpoint.port !== server.port))) return [];
    const peer = peers.at(plane, server);
    if (plane === 'n2') peer.declared = 'amf';
    const nothingListens = reason === undefined ? refusal !== undefined : reason === 'port' || reason === 'protocol';
    const detail = reason && `ICMP ${reason} unreachable`;
    return [
      {
        plane,
        failure: nothingListens ? 'refused' : 'undelivered',
        client,
        server: peer,
        request: attempt,
        end: refusal,
        detail,
      },
    ];
  });
}

/** Names both ends of each call, and folds the two hops of a call through an SCP into one. */
export function foldHops(calls: readonly FailedCall[], peers: Peers): FailedCall[] {
  const roles = new Map<string, string | undefined>();
  const roleAt = (address: string): string | undefined => {
    if (!roles.has(address)) roles.set(address, peers.roleAt(address));
    return roles.get(address);
  };
  const onward = Map.groupBy(
    calls.filter(({ server, path }) => path && !isRelay(server.declared)),
    keyOf,
  );
  const folded: FailedCall[] = [];
  for (const call of calls) {
    const { server, plane, request, end } = call;
    call.caller ??=
      (plane === 'n4' ? peers.find('n4', call.client)?.declared : undefined) ?? roleAt(call.client.address);
    if (plane === 'n2') call.caller = 'gnb';
    if (!isRelay(server.declared)) {
      call.callee ??= server.declared ?? roleAt(server.endpoint.address);
      folded.push(call);
      continue;
    }
    const hop = onward
      .get(keyOf(call))
      ?.find(
        (inner) => !inner.via && inner.request.time >= request.time && inner.request.time <= (end?.time ?? Infinity),
      );
    if (hop) {
      hop.via = request;
      hop.caller ??= call.caller;
      continue;
    }
    const relayAnswered = call.failure === 'error' || call.failure === 'not-discovered';
    const relayLives = call.failure === 'unanswered' && server.lastAsked > request.time;
    if (!relayAnswered && !relayLives) call.callee = server.declared;
    folded.push(call);
  }
  return folded.sort((a, b) => a.request.time - b.request.time);
}

export function isRelay(role: string | undefined): boolean {
  return role === 'scp' || role === 'sepp';
}

/** An SCP may reorder or add query parameters. */
function keyOf({ path, subscriber }: FailedCall): string {
  return `${path?.replace(/\?.*/s, '')} ${subscriber?.name}`;
}
