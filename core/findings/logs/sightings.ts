// What the logs say, on the clock and under the names of the captures.
import { basename } from 'node:path';
import type { Flows } from '../../flows/flows';
import { numberIn } from '../../logs/groups';
import type { Log } from '../../logs/log';
import type { Logs } from '../../logs/reader';
import { reporterOf, type Statement } from '../../logs/statements';
import { elementNamed } from '../../logs/writers';
import { counted, unique } from '../../wording';
import type { Element, Source } from '../facts';
import { idOf } from '../finding';
import { ASSORTED } from '../long-tail';
import { Observation } from '../observation';
import type { Sighter } from '../sighter';
import type { Sighting } from '../sighting';
import { bystandersIn } from './bystanders';
import { alignClocks } from './clocks';
import { detailsOf } from './details';
import { Instances } from './instances';
import type { Remark } from './remarks';
import { Streaks } from './streaks';

/** Below this share of lines in a known format, a log is mentioned in the notes. */
const WELL_UNDERSTOOD = 0.9;

export interface LogReport {
  readonly sightings: Sighting[];
  /** How many more SUPIs they name, in statements that bear on nothing. */
  readonly bystanders: number;
  readonly sources: Source[];
  readonly elements: Element[];
  readonly notes: string[];
}

type AddressBook = (address: string, port: string | undefined) => string | undefined;

/** The captures' sightings have to be made first. */
export function sightLogs(logs: Logs, flows: Flows | undefined, { names, observations }: Sighter): LogReport {
  if (flows && logs.identities.size > 0) logs.identities.reveal(flows.subscribers.revealed());
  const { offsets, notes } = alignClocks(logs, flows);
  const shifts = logs.statements.topics.map(({ log, zoned }) => (zoned ? 0 : (offsets.get(log) ?? 0)));
  const timeOf = ({ topic, time }: Statement): number => time && time - (shifts[topic.id] as number);

  const spans = flows?.captures.filter(({ frames }) => frames > 0) ?? [];
  const bystanders = bystandersIn(logs, timeOf, { subscribers: names, spans });
  const found = new Streaks(logs.identities, names);
  logs.statements.each((statement) => {
    if (!bystanders.has(statement.subscriber)) found.add(statement, timeOf(statement));
  });
  const streaks = found.finish();

  const remarks = unique(streaks.values().map(({ remark }) => remark));
  const [roleAt, instances] = [addressBook(remarks, flows), new Instances(streaks)];
  const observed = (remark: Remark): Observation => observations.of(observe(remark, roleAt));
  const whats = new Map(remarks.map((remark) => [remark, observed(remark)]));
  for (const streak of streaks) {
    const what = whats.get(streak.remark) as Observation;
    streak.what = what.signal === 'dropped' ? observed(instances.identify(streak)) : what;
  }
  return {
    sightings: streaks.filter(({ remark }) => !remark.values.names),
    bystanders: bystanders.supis,
    sources: logs.all.map((log) => sourceOf(log, offsets.get(log))),
    elements: elementsOf(logs.all, remarks),
    notes: [...notes, ...logs.all.flatMap(notesOn)],
  };
}

function observe({ topic, template, values, slice, lists }: Remark, roleAt: AddressBook): Observation {
  const { phrase, about, cause, writer } = topic;
  const { signal, procedure, stage } = phrase;
  const { address, port, dnn } = values;
  const reporter = reporterOf(topic);
  const relative: Record<string, string | undefined> = {
    self: reporter,
    'pfcp-peer': reporter === 'upf' ? 'smf' : 'upf',
  };
  const named = about !== undefined && about in relative ? relative[about] : about;
  const listening = address === undefined || about === 'self' ? undefined : roleAt(address, port);
  // A request that dies on its way to an SCP names the service that it was for, and the SCP's address.
  const relayed = listening === 'scp' && named !== undefined && signal === 'unanswered';
  return Observation.parse({
    source: 'log',
    signal,
    reporter: reporter ?? null,
    ...(relayed ? { about: named, relayed } : { about: listening ?? named ?? null, address, port: numberIn(port) }),
    procedure,
    stage,
    cause,
    dnn,
    slice,
    program: reporter ? undefined : writer.name,
    wording: template === undefined ? ASSORTED : idOf(template),
    ...detailsOf(signal, values),
    ...lists,
  });
}

/** Who listens where: from the captures, from each NF's own start-up lines, or from a host's name. */
function addressBook(remarks: readonly Remark[], flows: Flows | undefined): AddressBook {
  const listeners = new Map<string, string | undefined>();
  for (const { topic, values } of remarks)
    if (topic.phrase.signal === 'listening') listeners.set(`${values.address} ${values.port}`, reporterOf(topic));
  for (const { endpoint, declared } of flows?.peers.all() ?? []) {
    if (declared) listeners.set(`${endpoint.address} ${endpoint.port}`, declared);
  }
  return (address, port) =>
    listeners.get(`${address} ${port ?? 80}`) ??
    flows?.peers.roleAt(address) ??
    (address.includes(':') ? undefined : elementNamed(address));
}

function sourceOf(
  { name, written, lastLine, understood, writers, start, end }: Log,
  offset: number | undefined,
): Source {
  const programs = writers.flatMap((writer) => writer.programs);
  const shift = start?.zoned ? 0 : (offset ?? 0);
  return {
    kind: 'log',
    name,
    lines: lastLine,
    understood: written === 0 ? 1 : understood / written,
    elements: unique(programs.flatMap(({ element }) => element ?? [])).sort(),
    software: unique(programs.map(({ format }) => format.software)),
    offset: start?.zoned ? 0 : (offset ?? null),
    start: start ? start.time - shift : 0,
    end: end ? end.time - shift : 0,
  };
}

function elementsOf(logs: readonly Log[], remarks: readonly Remark[]): Element[] {
  const elements = new Map<string, Element>();
  for (const { element: nf, format } of logs.flatMap(({ writers }) => writers).flatMap(({ programs }) => programs))
    if (nf && !elements.has(nf))
      elements.set(nf, { nf, addresses: [], software: format.software, config: format.configFile(nf) });
  for (const { topic, values } of remarks) {
    const [element, { signal }] = [elements.get(reporterOf(topic) ?? ''), topic.phrase];
    const name = basename(values.file ?? '');
    const isConfig = signal === 'started' || signal === 'config-invalid';
    if (element && isConfig && /^\w[\w.-]*\.(ya?ml|conf)$/.test(name)) element.config = name;
    if (element && signal === 'listening' && values.address)
      element.addresses = unique([...element.addresses, values.address]);
  }
  return [...elements.values()];
}

function notesOn({ name, written, understood }: Log): string[] {
  if (understood >= written * WELL_UNDERSTOOD) return [];
  const [share, lines] = [Math.round((1 - understood / written) * 100), counted(written, 'line')];
  return [
    understood === 0
      ? `${name} is neither a capture nor a log in a known format: 100% of its ${lines} were not understood, and were searched only for errors.`
      : `${name}: ${share}% of its ${lines} are in no known format, and were searched only for errors.`,
  ];
}
