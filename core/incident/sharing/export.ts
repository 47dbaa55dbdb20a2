// An incident as one file: a `.dispatch` to replay, or an HTML page for a ticket.
import { strToU8, zipSync } from 'fflate';
import * as z from 'zod';
import { version } from '../../../package.json';
import { writePcapng } from '../../capture/write';
import { type FrameExhibit, NO_EXHIBITS } from '../../findings/exhibits';
import { digest } from '../../remediation/proposal';
import { CaseFile } from '../case-file';
import type { Desk } from '../desk';
import { renderRecord } from '../record/record';
import { viewOf } from '../view';
import { writeWhole } from '../whole-files';
import { type Contents, maskedContents } from './masked-contents';
import { maskOf } from './masking';
import { reportPage } from './report-page';

export const EXPORT_FORMAT = 2;

export const Manifest = z.object({
  format: z.int(),
  written_by: z.string(),
  exported_at: z.number(),
  masked: z.boolean(),
  /** The SHA-256 of every other member. */
  files: z.record(z.string(), z.string()),
});
export type Manifest = z.infer<typeof Manifest>;

/** A name that ends in `.html` gets the report. */
export function exportIncident(desk: Desk, id: string, path: string, masked: boolean): void {
  const file = CaseFile.open(desk, id);
  file.need('diagnosis');
  const whole = {
    incident: viewOf(file),
    exhibits: file.load('exhibits') ?? NO_EXHIBITS,
    members: file.load('members') ?? [],
  };
  const contents = masked ? maskedContents(maskOf(file), whole) : whole;
  const record = renderRecord(contents.incident);
  const bytes = /\.html?$/i.test(path)
    ? reportPage(contents.incident, record, masked)
    : bundle(desk, contents, record, masked);
  writeWhole(desk, path, bytes);
}

function bundle(
  desk: Desk,
  { incident, exhibits, members: names }: Contents,
  record: string,
  masked: boolean,
): Uint8Array {
  const members: Record<string, Uint8Array> = {
    'incident.json': strToU8(JSON.stringify(incident)),
    'exhibits.json': strToU8(JSON.stringify(exhibits)),
    'subscribers.json': strToU8(JSON.stringify(names)),
    'record.md': strToU8(record),
    ...(!masked && exhibits.frames.length > 0 && { 'capture.pcapng': trimmedCapture(exhibits.frames) }),
  };
  const files = Object.fromEntries(Object.entries(members).map(([name, bytes]) => [name, digest(bytes)]));
  const manifest: Manifest = {
    format: EXPORT_FORMAT,
    written_by: `Dispatch ${version}`,
    exported_at: desk.now(),
    masked,
    files,
  };
  return zipSync({ 'manifest.json': strToU8(JSON.stringify(manifest, null, 2)), ...members });
}

/** The cited frames and those of the call flows. Each one's comment says where it came from. */
export function trimmedCapture(frames: readonly FrameExhibit[]): Buffer {
  return writePcapng(
    frames.map(({ file, frame, time, link_type, length, bytes = '' }) => ({
      time,
      linkType: link_type,
      length,
      bytes: Buffer.from(bytes, 'base64'),
      comment: `${file} frame ${frame}`,
    })),
  );
}
