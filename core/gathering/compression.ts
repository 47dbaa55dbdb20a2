// The ways in which one file is compressed. Each library loads only when a file needs it.
import { createReadStream } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { PassThrough, pipeline, Readable } from 'node:stream';
import { constants, createGunzip } from 'node:zlib';

export interface Compression {
  readonly name: string;
  /** Its first bytes, in Latin-1. */
  readonly magic: string;
  expand(path: string): AsyncIterable<Uint8Array>;
}

/** The stream that `pipeline` gives carries any error. */
const heardDownstream = (): void => undefined;

/** A file that is cut off gives what it has, as one that is still being written does. */
function gunzip(path: string): AsyncIterable<Uint8Array> {
  const expander = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 256 * 1024 });
  return pipeline(createReadStream(path), expander, heardDownstream);
}

/** A few bytes of zstd can stand for 128 KiB, and all that one push gives is held at once. */
const ZSTD_PUSH_BYTES = 2048;

async function* unzstd(path: string): AsyncGenerator<Uint8Array> {
  const { Decompress } = await import('fzstd');
  const pieces: Uint8Array[] = [];
  const expander = new Decompress((piece) => pieces.push(piece));
  for await (const chunk of createReadStream(path))
    for (let at = 0; at < chunk.length; at += ZSTD_PUSH_BYTES) {
      expander.push(chunk.subarray(at, at + ZSTD_PUSH_BYTES));
      yield* pieces.splice(0);
    }
  expander.push(new Uint8Array(), true);
  yield* pieces;
}

async function* unxz(path: string): AsyncGenerator<Uint8Array> {
  const { XzReadableStream } = (await import('xz-decompress')).default;
  yield* new XzReadableStream(Readable.toWeb(createReadStream(path)) as ReadableStream<Uint8Array>);
}

async function* bunzip2(path: string): AsyncGenerator<Uint8Array> {
  const { default: expander } = await import('unbzip2-stream');
  yield* pipeline(createReadStream(path), expander(), new PassThrough(), heardDownstream);
}

/** "LZ4 Frame Format Description" 1.6. The library reads a frame only whole, and does not notice one that is cut off. */
const LZ4 = { magic: 0x184d2204, blockSums: 0x10, size: 0x08, sum: 0x04, window: 64 * 1024, longestBlock: 4 << 20 };

async function* unlz4(path: string): AsyncGenerator<Uint8Array> {
  const { decompressBlock } = (await import('lz4js')).default;
  await using file = await open(path);
  // A block may repeat what came just before it, which stays at the front.
  const output = Buffer.alloc(LZ4.window + LZ4.longestBlock);
  for (let magic = await take(file, 4); magic.length > 0; magic = await take(file, 4, true)) {
    if (magic.readUInt32LE() !== LZ4.magic) throw new Error('a frame is damaged');
    const flags = (await take(file, 2)).readUInt8();
    await take(file, flags & LZ4.size ? 9 : 1);
    for (let header = await take(file, 4); header.readUInt32LE() !== 0; header = await take(file, 4)) {
      const [length, isStored] = [header.readUInt32LE() & 0x7fffffff, header.readInt32LE() < 0];
      if (length > LZ4.longestBlock) throw new Error('a block is damaged');
      const block = await take(file, length);
      const end = isStored
        ? LZ4.window + block.copy(output, LZ4.window)
        : decompressBlock(block, output, 0, length, LZ4.window);
      if (!(end <= output.length)) throw new Error('a block is damaged');
      yield Buffer.from(output.subarray(LZ4.window, end));
      output.copyWithin(0, end - LZ4.window, end);
      await take(file, flags & LZ4.blockSums ? 4 : 0);
    }
    await take(file, flags & LZ4.sum ? 4 : 0);
  }
}

async function take(file: FileHandle, length: number, mayEnd = false): Promise<Buffer> {
  const { buffer, bytesRead } = await file.read(Buffer.alloc(length));
  if (bytesRead < length && !(mayEnd && bytesRead === 0)) throw new Error('it is cut off');
  return buffer.subarray(0, bytesRead);
}

export const COMPRESSIONS: readonly Compression[] = [
  { name: 'gzip', magic: '\x1f\x8b', expand: gunzip },
  { name: 'zstd', magic: '\x28\xb5\x2f\xfd', expand: unzstd },
  { name: 'xz', magic: '\xfd7zXZ', expand: unxz },
  { name: 'bzip2', magic: 'BZh', expand: bunzip2 },
  { name: 'lz4', magic: '\x04\x22\x4d\x18', expand: unlz4 },
];
