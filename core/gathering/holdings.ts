// Which files a trace holds. A file is known by the contents that it came with, though less of a capture is kept.
import { createHash } from 'node:crypto';
import { existsSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { readJson } from '../documents';
import { readAt } from '../logs/lines';
import type { Aid } from '../work/job';

/** Raise it with any change to what an index holds. A trace of another version is indexed again from its files. */
export const INDEX_VERSION = 4;
const COMPARED_BYTES = 1024;
const LIST = '.holdings.json';
/** What a trace's folder holds besides its files, in the order of their writing. */
export const OWN_NAMES = ['.index', LIST] as const;

const Holding = z.object({ name: z.string(), size: z.int(), digest: z.string(), fetched: z.boolean() });
export type Holding = z.infer<typeof Holding>;
const Holdings = z.object({ index: z.int(), files: z.array(Holding) });

export interface InputFile {
  readonly name: string;
  readonly path: string;
  readonly origin: 'given' | 'fetched' | 'kept';
  /** The path of the archive that it was unpacked from. */
  readonly archive?: string;
}

/** A file whose digest may still be in the making. */
export interface Candidate extends Omit<Holding, 'digest'> {
  readonly digest: Promise<string>;
  /** Absent where the file is no longer there as it came. */
  readonly path?: string;
}

export function readHoldings(trace: string): z.infer<typeof Holdings> | undefined {
  const path = join(trace, LIST);
  return existsSync(path) ? readJson(path, Holdings, "a trace's list of files") : undefined;
}

export function writeHoldings(trace: string, files: readonly Holding[]): void {
  writeFileSync(join(trace, LIST), JSON.stringify({ index: INDEX_VERSION, files }), { mode: 0o600 });
}

export function candidatesOf(files: readonly InputFile[], onto: string | undefined, aid: Aid): Candidate[] {
  const held = new Map((onto === undefined ? [] : (readHoldings(onto)?.files ?? [])).map((each) => [each.name, each]));
  return files.map(({ name, path, origin }) => {
    const known = origin === 'kept' ? held.get(name) : undefined;
    if (known) return { ...known, digest: Promise.resolve(known.digest) };
    return { name, path, size: statSync(path).size, digest: aid.digestOf(path), fetched: origin === 'fetched' };
  });
}

/** For each file that repeats an earlier one, that one's name. Only files that look alike wait for their digests. */
export async function repeatsAmong(candidates: readonly Candidate[]): Promise<Map<string, string>> {
  const repeats = new Map<string, string>();
  for (const alike of Map.groupBy(candidates, ({ size }) => size)
    .values()
    .flatMap(byFirstBytes)) {
    const firsts = new Map<string, string>();
    for (const { name, digest } of alike.length > 1 ? alike : []) {
      const first = firsts.get(await digest);
      if (first === undefined) firsts.set(await digest, name);
      else repeats.set(name, first);
    }
  }
  return repeats;
}

/** The files of a set that was rotated by size often have the same. */
function byFirstBytes(ofOneSize: Candidate[]): Iterable<Candidate[]> {
  if (ofOneSize.length === 1 || ofOneSize.some(({ path }) => path === undefined)) return [ofOneSize];
  const buffer = Buffer.allocUnsafe(COMPARED_BYTES);
  return Map.groupBy(ofOneSize, ({ path = '' }) => readAt(path, 0, buffer).toString('latin1')).values();
}

export function settled(candidates: readonly Candidate[]): Promise<Holding[]> {
  return Promise.all(candidates.map(async ({ path: _, ...each }) => ({ ...each, digest: await each.digest })));
}

/** The same in any order. `opened` is what keys made of them. */
export function digestOfAll(files: readonly { digest: string }[], opened?: string): string {
  const digests = files.map(({ digest }) => digest).concat(opened ?? []);
  return createHash('sha256').update(digests.sort().join()).digest('hex');
}
