// From a remark to the observation that the packets would give of the same thing.
import type { Flows } from '../../flows/flows';
import { numberIn } from '../../logs/groups';
import { reporterOf, type Topic } from '../../logs/statements';
import { elementNamed, isOfNetwork } from '../../logs/writers';
import { idOf } from '../finding';
import { ASSORTED } from '../long-tail';
import { is, Observation } from '../observation';
import { detailsOf } from './details';
import type { Remark } from './remarks';

type AddressBook = (address: string, port: string | undefined) => string | undefined;

const PFCP_PEERS: Readonly<Record<string, string>> = { upf: 'smf', sgwc: 'sgwu', sgwu: 'sgwc' };
/** Open5GS gives a request up in the same words on 4G's GTP-C. */
const GTP_C_PORT = '2123';

export function observe(remark: Remark, roleAt: AddressBook): Observation {
  const what = asWritten(remark, roleAt);
  const { unit } = remark.values;
  if (unit !== undefined && !isOfNetwork(unit)) return harmless(what, `${unit} is no part of the network`);
  if (what.about === null && isOutsider(remark.topic) && what.signal !== 'benign' && unit === undefined)
    return Observation.parse({ ...what, signal: 'error' });
  // One that cannot reach its own kind is calling something else.
  const callsItself = is(what, 'refused', 'undelivered', 'unanswered') && what.about === what.reporter;
  return callsItself ? { ...what, about: null } : what;
}

export const harmless = (what: Observation, reason: string): Observation =>
  Observation.parse({ ...what, signal: 'benign', reason });

/** Some other program of the same host. Its troubles are errors to be explained, but are not the network's own. */
function isOutsider({ writer }: Topic): boolean {
  return writer.name !== undefined && !isOfNetwork(writer.name) && writer.programs.every(({ element }) => !element);
}

function asWritten({ topic, template, values, slice, lists }: Remark, roleAt: AddressBook): Observation {
  const { phrase, about, cause, writer } = topic;
  const { signal, procedure, stage } = phrase;
  const { address, port, dnn } = values;
  const reporter = reporterOf(topic);
  const relative: Record<string, string | undefined> = {
    self: reporter,
    'pfcp-peer': port === GTP_C_PORT ? undefined : (PFCP_PEERS[reporter ?? ''] ?? 'upf'),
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
export function addressBook(remarks: readonly Remark[], flows: Flows | undefined): AddressBook {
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
