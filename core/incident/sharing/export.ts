// An incident as one file: a `.dispatch` to replay, or an HTML page for a ticket.
import { basename } from 'node:path';
import { strToU8, zipSync } from 'fflate';
import * as z from 'zod';
import { version } from '../../../package.json';
import { writePcapng } from '../../capture/write';
import { type Exhibits, type FrameExhibit, NO_EXHIBITS } from '../../findings/exhibits';
import type { Members } from '../../findings/facts';
import { digest, shownArgs } from '../../remediation/proposal';
import { CaseFile } from '../case-file';
import type { Desk } from '../desk';
import { writeWhole } from '../gathering/whole-files';
import { renderRecord } from '../record/record';
import { type Incident, viewOf } from '../view';
import { type Mask, maskOf } from './masking';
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
  const whole = { incident: viewOf(file), exhibits: file.load('exhibits') ?? NO_EXHIBITS };
  const { incident, exhibits } = masked ? withoutIdentities(maskOf(file), whole.incident, whole.exhibits) : whole;
  const names = file.load('members') ?? [];
  const record = renderRecord(incident);
  const bytes = /\.html?$/i.test(path)
    ? reportPage(incident, record, masked)
    : bundle(desk, incident, exhibits, masked ? maskOf(file).json(names) : names, record, masked);
  writeWhole(desk, path, bytes);
}

function withoutIdentities(
  mask: Mask,
  incident: Incident,
  exhibits: Exhibits,
): { incident: Incident; exhibits: Exhibits } {
  const { proposal } = incident;
  // Whole configuration files stay behind. The diff shows what changed in them.
  const bare = proposal && {
    ...proposal,
    args: shownArgs(proposal),
    rollback: null,
    operations: proposal.operations.map((each) =>
      'argv' in each && each.input !== undefined ? { ...each, input: '' } : each,
    ),
  };
  // A field's name and value are masked as one text, since the name is what shows the value to be a secret.
  const maskField = ([name, value]: [string, string]): [string, string] => [
    name,
    mask.text(`${name}: ${value}`).slice(mask.text(`${name}: `).length),
  ];
  const frames = exhibits.frames.map(({ bytes: _, layers, ...frame }) => ({
    ...mask.json(frame),
    layers: layers.map(({ fields, ...layer }) => ({ ...mask.json(layer), fields: fields.map(maskField) })),
  }));
  const lines = exhibits.lines.map((line) => ({
    ...mask.json(line),
    from: mask.text(line.text.slice(0, line.from)).length,
  }));
  return {
    incident: mask.json({ ...incident, proposal: bare, record_path: basename(incident.record_path) }),
    exhibits: { ...mask.json({ ...exhibits, frames: [], lines: [] }), frames, lines },
  };
}

function bundle(
  desk: Desk,
  incident: Incident,
  exhibits: Exhibits,
  names: Members,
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
