import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DispatchError } from '../../errors';
import type { Exhibits } from '../../evidence/exhibits';
import type { Desk } from '../desk';
import { trimmedCapture } from './export';

/**
 * The arguments that open Wireshark at a cited frame, with SBI and null-ciphered NAS already decoded. `kept` is the
 * incident's copy of its files. Without one, the stored frames are written out as a capture of their own.
 */
export function wiresharkArguments(
  { home }: Desk,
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
  mkdirSync(join(home, 'evidence'), { recursive: true, mode: 0o700 });
  const path = join(home, 'evidence', 'opened.pcapng');
  writeFileSync(path, trimmedCapture(frames), { mode: 0o600 });
  return ['-r', path, '-g', `${at + 1}`, ...decoding];
}
