// Judges made-up captures of the user plane, as far as the sightings.

import { numberOfIpv4 } from '../../core/capture/address';
import { LINK } from '../../core/capture/link';
import { Lookout } from '../../core/findings/captures/lookout';
import { Sighter } from '../../core/findings/sighter';
import { sightTraffic, type TrafficReport } from '../../core/findings/traffic/sightings';
import type { Flows } from '../../core/flows/flows';
import { followCaptures } from '../../core/flows/following';
import { allTrafficOf, trafficByRecording } from '../../core/flows/paths';
import { SM } from '../../core/protocols/nas/names';
import { NGAP } from '../../core/protocols/ngap/procedures';
import { PFCP } from '../../core/protocols/pfcp/names';
import { hex, type Packet, pcap, saved } from './packets';
import { EPOCH } from './scenario';
import { scratch } from './scratch';
import { GNB, teidOf, UPF } from './traffic';
import { nas, resource, type Wire } from './wire';

/** By a file's name, its packets in any order. Their times are seconds from `EPOCH`. */
type Files = Readonly<Record<string, readonly (Packet | readonly Packet[])[]>>;

/** By the first four bits of what the frame holds. ARP's are 0. */
const ETHER_TYPES: Readonly<Record<number, string>> = { 0: '0806', 4: '0800', 6: '86dd' };

function framed({ time, bytes }: Packet): Packet {
  const type = hex(ETHER_TYPES[bytes.readUInt8(0) >> 4] as string);
  return { time: EPOCH + time, bytes: Buffer.concat([Buffer.alloc(12), type, bytes]) };
}

/** `signalling` is what N2 and N4 showed meanwhile. */
export function flowsOf(files: Files, signalling?: Wire): Flows {
  const folder = scratch();
  const { flows } = followCaptures(
    Object.entries(files).map(([name, packets]) => {
      const inOrder = packets.flat().sort((a, b) => a.time - b.time);
      return { name, path: saved(folder, name, pcap(inOrder.map(framed), { link: LINK.ethernet })) };
    }),
  );
  if (!signalling) return flows;
  const [{ captures, horizon }, signalled] = [flows, signalling.flows()];
  const recordings = trafficByRecording(captures, signalled.sessions);
  return { ...signalled, captures, horizon, recordings, traffic: allTrafficOf(recordings) };
}

export const reportOn = (files: Files, signalling?: Wire): TrafficReport =>
  sightTraffic(new Lookout(flowsOf(files, signalling), new Sighter()), []);

/** By the words that set each apart. */
const DOUBTS = {
  'either nothing is answered': 'no downlink',
  'nothing shows that all traffic is answered': 'one direction',
  'The capture dropped packets': 'drops',
  'too few were captured': 'too few packets',
  'N3 is not in view': 'no N3',
  'whether a far host': 'whose silence',
};

/** Each way in which paths break, as `stop about`. With none, the doubt that is left, or `healthy`. */
export function answerTo(files: Files, signalling?: Wire): string {
  const { followed, doubt } = reportOn(files, signalling);
  const stops = followed.flatMap(({ broken }) =>
    broken ? `${broken.what.stop} ${broken.what.about}${broken.what.unplaced ? ' unplaced' : ''}` : [],
  );
  if (stops.length > 0) return [...new Set(stops)].sort().join(', ');
  if (doubt === undefined) return 'healthy';
  return `doubt: ${Object.entries(DOUBTS).find(([words]) => doubt.includes(words))?.[1] ?? doubt}`;
}

/** From `EPOCH`, to the millisecond. */
export const secondsOf = (time: number): number => Math.round((time - EPOCH) * 1000) / 1000;

/** For each broken path, what is observed and when. It cites packets as `file seconds`. */
export function breaksIn(files: Files, signalling?: Wire): object[] {
  return reportOn(files, signalling).followed.flatMap(({ account: { phone }, broken }) => {
    if (!broken) return [];
    const { start, end, packets } = broken.found;
    const cites = [...new Set(packets.map(({ file, time }) => `${file} ${secondsOf(time)}`))];
    return { phone, ...broken.what, start: secondsOf(start), end: secondsOf(end), cites };
  });
}

interface Setup {
  readonly dnn?: string;
  readonly gnb?: string;
  readonly upf?: string;
  /** The UPF's address on N4. */
  readonly n4?: string;
  readonly nameServers?: string[];
}

/** Subscriber `who` gets a session with that address, and with the tunnel that its made-up packets take. */
export function connects(wire: Wire, who: number, phone: string, setup: Setup = {}): ReturnType<Wire['ue']> {
  const { dnn = 'internet', gnb = GNB, upf = UPF, n4, nameServers } = setup;
  const [address, teid] = [numberOfIpv4(phone), teidOf(phone)];
  const ue = wire.ue().registers(who, who).asksForSession(1, dnn);
  const tunnel = { address: upf, teid };
  wire.pfcp(PFCP.establishmentRequest, {}, n4).answer({ tunnels: [tunnel], ueAddress: address });
  const accept = nas(SM.establishmentAccept, { sessionId: 1, address, dnn, nameServers });
  return ue
    .ngap(NGAP.sessionSetup, 'initiating', { nas: [accept], sessions: [resource(1, { tunnel })] })
    .ngap(NGAP.sessionSetup, 'successful', { sessions: [resource(1, { tunnel: { address: gnb, teid } })] });
}
