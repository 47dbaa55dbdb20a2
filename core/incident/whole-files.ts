// A file outside the data folder is written beside its place and then renamed. The store notes the half-written one.
import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import * as z from 'zod';
import { unreadable } from '../errors';
import { Settings } from '../store/settings';
import type { Desk } from './desk';
import { isGone, thisProcess } from './leases';

/** The process that is writing each, by its path. */
const unfinished = ({ store }: Desk): Settings<string> => new Settings(store, 'unfinished', z.string());

/** Afterwards `path` has all of `contents`, or is as it was. */
export async function writeWhole(desk: Desk, path: string, contents: string | Uint8Array): Promise<void> {
  let temporary = '';
  const tmpfileCreated = (created: string): void => {
    temporary = created;
    unfinished(desk).set(temporary, thisProcess(desk));
  };
  try {
    await writeFileAtomic(resolve(path), Buffer.from(contents), { mode: 0o600, tmpfileCreated });
  } catch (error) {
    throw unreadable(path, error);
  } finally {
    unfinished(desk).remove(temporary);
  }
}

export function sweepUnfinished(desk: Desk): void {
  for (const path of unfinished(desk).names()) {
    const writer = unfinished(desk).get(path);
    if (writer === undefined || !isGone(desk, writer)) continue;
    unfinished(desk).remove(path);
    rmSync(path, { force: true });
  }
}
