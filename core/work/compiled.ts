// Node's own compile cache is taken before a script has run, so it lacks every function that V8 compiles at its first
// call. This one is taken afterwards, which makes a small triage an eighth shorter.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire, Module } from 'node:module';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { crc32 } from 'node:zlib';

const CHECK_BYTES = 4;

export interface Bundle<Exports> {
  readonly exports: Exports;
  /** Stores what has been compiled so far, unless it was loaded from the cache. */
  remember(): void;
}

/** Runs a CommonJS bundle. Each `purpose` has a file of its own in `folder`, since each runs other functions. */
export function loadBundle<Exports>(path: string, folder: string | undefined, purpose = ''): Bundle<Exports> {
  const source = readFileSync(path);
  const file = folder && join(folder, crc32(`${process.execPath} ${path} ${purpose}`).toString(16));
  // V8 checks neither that the source is the same nor that the data is whole.
  const checkOf = (data: Buffer): number => crc32(data, crc32(source));
  const cachedData = file ? unlessFailing(() => checked(readFileSync(file), checkOf)) : undefined;
  const script = new Script(Module.wrap(source.toString()), { filename: path, cachedData });

  const [module, require] = [new Module(path), createRequire(path)];
  // The parts that it loads later ask for it by name.
  require.cache[path] = module;
  script.runInThisContext()(module.exports, require, module, path, dirname(path));
  module.loaded = true;

  const store = (into: string): void => {
    const [data, check] = [script.createCachedData(), Buffer.alloc(CHECK_BYTES)];
    check.writeUInt32LE(checkOf(data));
    mkdirSync(dirname(into), { recursive: true, mode: 0o700 });
    writeFileSync(into, Buffer.concat([check, data]), { mode: 0o600 });
  };
  return {
    exports: module.exports,
    remember: () => {
      if (file && script.cachedDataRejected !== false) unlessFailing(() => store(file));
    },
  };
}

function checked(stored: Buffer, checkOf: (data: Buffer) => number): Buffer | undefined {
  const data = stored.subarray(CHECK_BYTES);
  return stored.readUInt32LE() === checkOf(data) ? data : undefined;
}

/** Without a cache, everything is only slower. */
function unlessFailing<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}
