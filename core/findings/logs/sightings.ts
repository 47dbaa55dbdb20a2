// What the logs say, on the clock and under the names of the captures.
import { basename } from 'node:path';
import type { Flows } from '../../flows/flows';
import { type Finding, reporterOf } from '../../logs/findings';
import type { LogReading } from '../../logs/reader';
import { elementNamed } from '../../logs/writers';
import { causeLabelled } from '../../protocols/causes';
import { counted, unique } from '../../wording';
import { distinct } from '../citation';
import type { Element, Source } from '../facts';
import { idOf } from '../finding';
import { Observation } from '../observation';
import { withoutIdentities } from '../quotes';
import { sliceKeyed } from '../request';
import type { Sighter } from '../sighter';
import type { Proof, Sighting } from '../sighting';
import { alignClocks } from './clocks';
import { detailsOf, numberIn } from './details';
import { Instances } from './instances';

const LONGEST_QUOTE = 220;
/** Below this share of lines in a known format, a log is mentioned in the notes. */
const WELL_UNDERSTOOD = 0.9;

export interface LogReport {
  readonly sightings: Sighting[];
  readonly sources: Source[];
  readonly elements: Element[];
  readonly notes: string[];
}

type AddressBook = (address: string, port: string | undefined) => string | undefined;

export function sightLogs(logs: readonly LogReading[], flows: Flows | undefined, sighter: Sighter): LogReport {
  const revealed = logs.length > 0 ? flows?.subscribers.revealed() : undefined;
  const supiOf = (identity: string): string => revealed?.get(identity) ?? identity;
  const { offsets, notes } = alignClocks(logs, flows, supiOf);
  const roleAt = addressBook(logs, flows);
  const instances = new Instances(logs);
  const sight = (finding: Finding, log: LogReading): Sighting => {
    const { subscriber, start, end, count, zoned } = finding;
    const offset = zoned ? 0 : (offsets.get(log) ?? 0);
    return sighter.sight(
      observe(finding, log.name, roleAt),
      { subscriber: subscriber && supiOf(subscriber), start: start && start - offset, end: end && end - offset, count },
      () => proofOf(finding, log.name),
    );
  };
  return {
    sightings: logs.flatMap((log) =>
      log.findings
        .filter(({ values }) => !values.names)
        .map((finding) => sight(finding.phrase.signal === 'dropped' ? instances.identify(finding) : finding, log)),
    ),
    sources: logs.map((log) => sourceOf(log, offsets.get(log))),
    elements: elementsOf(logs),
    notes: [...notes, ...logs.flatMap(notesOn)],
  };
}

function observe(finding: Finding, file: string, roleAt: AddressBook): Observation {
  const { phrase, template, cause, values, writer } = finding;
  const { signal, procedure, stage } = phrase;
  const { address, port, dnn, slice } = values;
  const reporter = reporterOf(finding);
  const relative: Record<string, string | undefined> = {
    self: reporter,
    'pfcp-peer': reporter === 'upf' ? 'smf' : 'upf',
  };
  const named = finding.about !== undefined && finding.about in relative ? relative[finding.about] : finding.about;
  const listening = address === undefined || finding.about === 'self' ? undefined : roleAt(address, port);
  // A request that dies on its way to an SCP names the service that it was for, and the SCP's address.
  const relayed = listening === 'scp' && named !== undefined && signal === 'unanswered';
  return Observation.parse({
    source: 'log',
    signal,
    reporter: reporter ?? null,
    ...(relayed ? { about: named, relayed } : { about: listening ?? named ?? null, address, port: numberIn(port) }),
    procedure,
    stage,
    cause: causeLabelled(cause),
    dnn,
    slice: sliceKeyed(slice),
    program: reporter ? undefined : writer.name || basename(file),
    wording: idOf(template),
    ...detailsOf(signal, values),
  });
}

function proofOf({ message, lines, last }: Finding, file: string): Proof {
  const bare = message.replace(/^\d{4}[-/][\d/-]+[T ][\d:.,+Z-]+ *| \(\.\.\/[\w./-]+:\d+\)$/g, '');
  return {
    citations: distinct([...lines, last].map(({ number, text }) => ({ file, line: number, text }))),
    quote: withoutIdentities(bare).slice(0, LONGEST_QUOTE),
  };
}

/** Who listens where: from the captures, from each NF's own start-up lines, or from a host's name. */
function addressBook(logs: readonly LogReading[], flows: Flows | undefined): AddressBook {
  const listeners = new Map<string, string | undefined>();
  for (const finding of logs.flatMap(({ findings }) => findings)) {
    const { address, port } = finding.values;
    if (finding.phrase.signal === 'listening') listeners.set(`${address} ${port}`, reporterOf(finding));
  }
  for (const { endpoint, declared } of flows?.peers.all() ?? []) {
    if (declared) listeners.set(`${endpoint.address} ${endpoint.port}`, declared);
  }
  return (address, port) =>
    listeners.get(`${address} ${port ?? 80}`) ??
    flows?.peers.roleAt(address) ??
    (address.includes(':') ? undefined : elementNamed(address));
}

function sourceOf(
  { name, lines, lastLine, understood, formats, start, end }: LogReading,
  offset: number | undefined,
): Source {
  const shift = start?.zoned ? 0 : (offset ?? 0);
  return {
    kind: 'log',
    name,
    lines: lastLine,
    understood: lines === 0 ? 1 : understood / lines,
    elements: unique(
      [...formats.keys()].flatMap((writer) => (writer.signed.size > 0 ? [...writer.signed] : (writer.element ?? []))),
    ).sort(),
    software: unique([...formats.values()].map(({ software }) => software)),
    offset: start?.zoned ? 0 : (offset ?? null),
    start: start ? start.time - shift : 0,
    end: end ? end.time - shift : 0,
  };
}

function elementsOf(logs: readonly LogReading[]): Element[] {
  const elements = new Map<string, Element>();
  for (const { formats, findings } of logs) {
    for (const [writer, { software, configFile }] of formats) {
      for (const nf of writer.signed.size > 0 ? writer.signed : writer.element ? [writer.element] : []) {
        if (!elements.has(nf)) elements.set(nf, { nf, addresses: [], software, config: configFile(nf) });
      }
    }
    for (const finding of findings) {
      const element = elements.get(reporterOf(finding) ?? '');
      const { file, address } = finding.values;
      const name = basename(file ?? '');
      const isConfig = finding.phrase.signal === 'started' || finding.phrase.signal === 'config-invalid';
      if (element && isConfig && /^\w[\w.-]*\.(ya?ml|conf)$/.test(name)) element.config = name;
      if (element && finding.phrase.signal === 'listening' && address)
        element.addresses = unique([...element.addresses, address]);
    }
  }
  return [...elements.values()];
}

function notesOn({ name, lines, understood, droppedFindings }: LogReading): string[] {
  const notes: string[] = [];
  if (understood < lines * WELL_UNDERSTOOD) {
    const share = Math.round((1 - understood / lines) * 100);
    notes.push(
      understood === 0
        ? `${name} is neither a capture nor a log in a known format: 100% of its ${counted(lines, 'line')} were not understood, and were searched only for errors.`
        : `${name}: ${share}% of its ${counted(lines, 'line')} are in no known format, and were searched only for errors.`,
    );
  }
  if (droppedFindings > 0)
    notes.push(
      `${name} says so many different things that its ${counted(droppedFindings, 'oldest finding')} were left out.`,
    );
  return notes;
}
