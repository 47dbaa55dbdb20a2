import type { CaptureFile } from '../capture/capture-set';
import { codeOf } from '../errors';
import type { Flows } from '../flows/flows';
import { followCaptures } from '../flows/following';
import { finishIndex } from '../flows/indexing';
import type { Keyring } from '../keys/keyring';
import { type Copier, notKept } from '../trace/captures/copy';
import { CaptureWriter } from '../trace/captures/writer';

export interface ReadCaptures {
  /** Undefined with no captures. */
  readonly flows: Flows | undefined;
  /** Their signalling is copied in the background. The trace can be queried once this is settled. */
  readonly kept: Promise<void>;
}

const NO_ROOM = ['ENOSPC', 'EDQUOT', 'EFBIG', 'EROFS'];

/** Without a `trace`, nothing is kept. */
export function readCapturesInto(
  trace: string | undefined,
  files: readonly CaptureFile[],
  keys: Keyring,
  onProgress: (bytesRead: number) => void,
  copy: Copier,
): ReadCaptures {
  let [flows, kept]: [Flows | undefined, Promise<void>] = [undefined, Promise.resolve()];
  try {
    const newWriter = (): CaptureWriter | undefined =>
      trace === undefined ? undefined : new CaptureWriter(trace, files, copy);
    const followed = files.length > 0 ? followCaptures(files, newWriter, onProgress, keys) : undefined;
    flows = followed?.flows;
    if (followed?.writer) {
      kept = followed.writer.keep(followed.read).catch((error) => Promise.reject(explained(error)));
      kept.catch(() => {});
      finishIndex(followed.flows, followed.writer);
    }
  } catch (error) {
    throw explained(error);
  }
  return { flows, kept };
}

const explained = (error: unknown): unknown => (NO_ROOM.includes(codeOf(error)) ? notKept(error) : error);
