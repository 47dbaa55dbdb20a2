import { createReadStream, createWriteStream } from 'node:fs';
import { join } from 'node:path';
import type { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { promisify } from 'node:util';
import { constants, createGunzip } from 'node:zlib';
import type { Entry, Options, ZipFile } from 'yauzl';
import { formatBytes, LIMITS } from '../../capture/limits';

export class TooLarge extends Error {}

/** Unpacks archives into numbered files of a scratch folder, so that no name inside one ever becomes a path. */
export class Unpacker {
  private files = 0;
  private bytes = 0;

  constructor(
    private readonly scratch: string,
    private readonly mostBytes: number = LIMITS.unpackedBytes,
  ) {}

  /** A file that is cut off gives what it has. */
  async gunzip(path: string): Promise<string> {
    const unzipped = createGunzip({ finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 256 * 1024 });
    createReadStream(path)
      .on('error', (error) => unzipped.destroy(error))
      .pipe(unzipped);
    return this.save(unzipped);
  }

  async unzip(path: string): Promise<{ name: string; path: string }[]> {
    const { default: yauzl } = await import('yauzl');
    const zip = await promisify<string, Options, ZipFile>(yauzl.open)(path, { autoClose: false });
    try {
      if (zip.entryCount > LIMITS.files) throw new TooLarge(`it holds more than the limit of ${LIMITS.files} files`);
      const entries: Entry[] = [];
      await new Promise((resolve, reject) =>
        zip
          .on('entry', (entry) => entries.push(entry))
          .on('end', resolve)
          .on('error', reject),
      );
      const wanted = entries.filter(
        ({ fileName }) => !fileName.endsWith('/') && !/(^|\/)(\.[^./]|__MACOSX\/)/.test(fileName),
      );
      if (wanted.some((entry) => entry.isEncrypted())) throw new Error('it is protected by a password');
      this.check(wanted.reduce((sum, { uncompressedSize }) => sum + uncompressedSize, this.bytes));
      const files: { name: string; path: string }[] = [];
      for (const entry of wanted) {
        const stream = await new Promise<Readable>((resolve, reject) =>
          zip.openReadStream(entry, (error, opened) => (error ? reject(error) : resolve(opened))),
        );
        files.push({ name: entry.fileName, path: await this.save(stream) });
      }
      return files;
    } finally {
      zip.close();
    }
  }

  private async save(source: Readable): Promise<string> {
    const path = join(this.scratch, `${++this.files}`);
    source.on('data', (chunk: Buffer) => {
      this.bytes += chunk.length;
      if (this.bytes > this.mostBytes) source.destroy(this.tooLarge());
    });
    await pipeline(source, createWriteStream(path, { mode: 0o600 }));
    return path;
  }

  private check(bytes: number): void {
    if (bytes > this.mostBytes) throw this.tooLarge();
  }

  private tooLarge(): TooLarge {
    return new TooLarge(
      `it unpacks to more than the limit of ${formatBytes(this.mostBytes)}. Unpack the part that matters, and give that`,
    );
  }
}
