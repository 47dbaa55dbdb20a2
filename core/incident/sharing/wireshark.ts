import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DispatchError } from '../../errors';
import type { Exhibits } from '../../findings/exhibits';
import { type OwnedFolder, ownFolder } from '../../work/owned-folders';
import type { Desk } from '../desk';
import { keptFolder } from '../traces/kept-files';
import { trimmedCapture } from './export';

/** Wireshark reads the file for as long as it shows it, so the last one stays until the next, or until Dispatch ends. */
let opened: OwnedFolder | undefined;

export function removeOpenedCapture(): void {
  opened?.remove();
  opened = undefined;
}

/**
 * The arguments that open Wireshark at a cited frame, with SBI and null-ciphered NAS already decoded. `kept` is the
 * incident's copy of its files. Without one, the stored frames are written out as a capture of their own.
 */
export function wiresharkArguments(
  desk: Desk,
  kept: string | undefined,
  { frames, sbi_ports }: Exhibits,
  file: string,
  frame: number,
): string[] {
  const at = frames.findIndex((each) => each.file === file && each.frame === frame && each.bytes !== undefined);
  if (at === -1) throw new DispatchError('refused', 'The packet itself is not here: a masked export holds none.');
  const decoding = [
    ...sbi_ports.flatMap((port) => ['-d', `tcp.port==${port},http2`]),
    '-o',
    'nas-5gs.null_decipher:TRUE',
  ];
  if (kept) return ['-r', join(kept, file), '-g', `${frame}`, ...decoding];
  removeOpenedCapture();
  opened = ownFolder(keptFolder(desk));
  const path = join(opened.path, 'opened.pcapng');
  writeFileSync(path, trimmedCapture(frames), { mode: 0o600 });
  return ['-r', path, '-g', `${at + 1}`, ...decoding];
}
