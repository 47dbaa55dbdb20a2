// The defects of real capturing, done to a recording's packets.
import { type Packet, protocolOf, SCTP, transportOf, UDP } from './packets';

/** A drop's capture files. */
export type Damage = (packets: readonly Packet[]) => Packet[][];

const SERVER_PORTS = [38412, 7777];
const PFCP_REQUESTS = [1, 5, 50, 52, 54];
const ETHERNET_HEADER = 14;

function random(seed: number): () => number {
  let state = seed * 7919;
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

function isToServer(packet: Packet): boolean {
  const transport = transportOf(packet);
  return protocolOf(packet) === UDP
    ? PFCP_REQUESTS.includes(transport[9] ?? 0)
    : SERVER_PORTS.includes(transport.readUInt16BE(2));
}

export const lossy =
  (share: number, seed: number, run = 1): Damage =>
  (packets) => {
    const next = random(seed);
    let left = 0;
    const isKept = (): boolean => {
      if (left === 0 && next() < share / run) left = run;
      return left === 0 || left-- === 0;
    };
    return [packets.filter(isKept)];
  };

export const oneWay =
  (towardsServers: boolean): Damage =>
  (packets) => [packets.filter((packet) => isToServer(packet) === towardsServers)];

export const snapped =
  (length: number): Damage =>
  (packets) => [
    packets.map(({ time, bytes }) => ({
      time,
      bytes: bytes.subarray(0, length - ETHERNET_HEADER),
      length: bytes.length,
    })),
  ];

export const doubled: Damage = (packets) => [
  packets.flatMap((packet) => [packet, { ...packet, time: packet.time + 2e-5 }]),
];

/** The AMF answers from another address, and the capture begins after the SCTP handshake. */
export const translated: Damage = (packets) => {
  const isHandshake = (packet: Packet): boolean =>
    protocolOf(packet) === SCTP && [1, 2, 10, 11].includes(transportOf(packet)[12] ?? 0);
  const moved = (packet: Packet): Packet => ({ ...packet, bytes: Buffer.from(packet.bytes).fill(250, 15, 16) });
  const rest = packets.filter((packet) => !isHandshake(packet));
  return [rest.map((packet) => (protocolOf(packet) === SCTP && !isToServer(packet) ? moved(packet) : packet))];
};

/** A file for each transport, with one of them on a clock of its own. */
export const skewed =
  (protocol: number, seconds: number): Damage =>
  (packets) =>
    [...Map.groupBy(packets, protocolOf)].map(([own, file]) =>
      own === protocol ? file.map((packet) => ({ ...packet, time: packet.time + seconds })) : file,
    );
