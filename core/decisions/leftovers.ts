// What a process that was killed can leave on the disk. Every host sweeps it away as it starts.
import { lstatSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Desk } from '../incident/desk';
import { eraseDeleted } from '../incident/erasing';
import { ownRunbooks } from '../incident/memory';
import { keptFolder, sweepOwnerless } from '../incident/traces/kept-files';
import { expireShelved } from '../incident/traces/shelf';
import { sweepUnfinished } from '../incident/whole-files';
import { DRAFTS } from '../memory/drafts';
import { isOwnFolder, namesIn, removePath, sweepAbandoned } from '../work/owned-folders';

/** write-file-atomic adds a 32-bit number to the name. Fewer digits are more likely a person's `.md.1`. */
const HALF_WRITTEN = /\.md\.\d{5,10}$/;

const UNOWNED_SCRATCH = /^dispatch-[A-Za-z0-9]{6}$/;
/** Unpacked members, fetched captures and a target's logs. */
const IN_UNOWNED_SCRATCH = /^(\d+|\d+\.pcap|from-.+\.log)$/;
const UNOWNED_IDLE_MS = 3_600_000;

/** Each stands alone, so that one which fails does not stop the others. */
export const SWEEPS: readonly ((desk: Desk) => void)[] = [
  sweepScratch,
  (desk) => sweepAbandoned(keptFolder(desk)),
  expireShelved,
  sweepOwnerless,
  sweepHalfWritten,
  sweepUnfinished,
  eraseDeleted,
];

function sweepScratch(): void {
  sweepAbandoned(tmpdir());
  for (const name of namesIn(tmpdir()))
    if (UNOWNED_SCRATCH.test(name) && isForgottenScratch(join(tmpdir(), name))) removePath(join(tmpdir(), name));
}

/** The folders of 0.1.0 name no owner, so one goes only if all about it fits, and it has long been idle. */
function isForgottenScratch(folder: string): boolean {
  if (!isOwnFolder(folder)) return false;
  const names = namesIn(folder);
  const [own, ...files] = ['.', ...names].map((name) => lstatSync(join(folder, name), { throwIfNoEntry: false }));
  const isPrivate = own !== undefined && (process.platform === 'win32' || (own.mode & 0o777) === 0o700);
  return (
    isPrivate &&
    names.length > 0 &&
    names.every((name) => IN_UNOWNED_SCRATCH.test(name)) &&
    files.every((stats) => stats?.isFile() && Date.now() - stats.mtimeMs > UNOWNED_IDLE_MS)
  );
}

/** Records and drafts are written only under the store's write lock, so whoever holds it sees none that is under way. */
function sweepHalfWritten(desk: Desk): void {
  const paths = [join(desk.home, 'records'), join(ownRunbooks(desk), DRAFTS)].flatMap((folder) =>
    namesIn(folder)
      .filter((name) => HALF_WRITTEN.test(name))
      .map((name) => join(folder, name)),
  );
  if (paths.length > 0) desk.store.atomically(() => paths.forEach(removePath));
}
