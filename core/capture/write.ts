// pcapng, as draft-ietf-opsawg-pcapng gives it: a section, an interface for each link type, and a comment on each packet.

export interface PacketToWrite {
  readonly time: number;
  readonly linkType: number;
  readonly bytes: Buffer;
  /** On the wire. */
  readonly length: number;
  readonly comment?: string;
}

const BLOCK = { section: 0x0a0d0d0a, interface: 1, packet: 6 } as const;
const BYTE_ORDER = 0x1a2b3c4d;
const COMMENT = 1;

function words(...values: readonly number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [at, value] of values.entries()) bytes.writeUInt32LE(value >>> 0, 4 * at);
  return bytes;
}

const padded = (bytes: Buffer): Buffer => Buffer.concat([bytes, Buffer.alloc(-bytes.length & 3)]);

function block(type: number, ...parts: readonly Buffer[]): Buffer {
  const length = parts.reduce((sum, part) => sum + part.length, 12);
  return Buffer.concat([words(type, length), ...parts, words(length)]);
}

export function writePcapng(packets: readonly PacketToWrite[]): Buffer {
  const links = [...new Set(packets.map(({ linkType }) => linkType))];
  return Buffer.concat([
    block(BLOCK.section, words(BYTE_ORDER, 1, -1, -1)),
    ...links.map((link) => block(BLOCK.interface, words(link, 0))),
    ...packets.map(({ time, linkType, bytes, length, comment }) => {
      const micros = Math.round(time * 1e6);
      const text = Buffer.from(comment ?? '');
      const options = comment ? [words(COMMENT | (text.length << 16)), padded(text), words(0)] : [];
      return block(
        BLOCK.packet,
        words(links.indexOf(linkType), Math.floor(micros / 2 ** 32), micros % 2 ** 32, bytes.length, length),
        padded(bytes),
        ...options,
      );
    }),
  ]);
}
