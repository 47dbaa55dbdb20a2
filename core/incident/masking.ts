// The mask of a data folder, and of one incident in it.
import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import type { Exhibits } from '../findings/exhibits';
import { type LogLine, NO_EXHIBITS } from '../findings/exhibits';
import type { Members } from '../findings/facts';
import { Mask, type Network } from '../masking/mask';
import { REMOVED } from '../masking/redaction';
import { digest } from '../remediation/proposal';
import { Settings } from '../store/settings';
import type { CaseFile } from './case-file';
import type { Desk } from './desk';
import { filesInArguments } from './proposed-files';
import { listTargets } from './targets';
import type { Incident } from './view';
import { viewOf } from './view';

/** All that leaves with an incident. */
export interface Contents {
  readonly incident: Incident;
  readonly exhibits: Exhibits;
  readonly members: Members;
}

const ID_TAG = 12;
const LONGEST_ID = 100;

/** What a mask needs of the store, as plain data for a worker. */
export interface MaskPlan {
  readonly secret: string;
  readonly hosts: readonly string[];
  readonly proposals: CaseFile['proposals'];
}

/** A data folder makes its own at the first asking. */
export function pseudonymSecret({ store }: Desk): string {
  const secrets = new Settings(store, 'secret', z.string());
  const make = (): string => {
    // Another process may have made it meanwhile.
    const secret = secrets.get('pseudonyms') ?? randomBytes(32).toString('hex');
    secrets.set('pseudonyms', secret);
    return secret;
  };
  return secrets.get('pseudonyms') ?? store.atomically(make);
}

function planFor(desk: Desk): MaskPlan {
  const hosts = listTargets(desk).flatMap(({ definition }) => Reflect.get(definition, 'host') ?? []);
  return { secret: pseudonymSecret(desk), hosts, proposals: [] };
}

export const maskPlanOf = (file: CaseFile): MaskPlan => ({ ...planFor(file.desk), proposals: file.proposals });

function maskWith({ secret, hosts }: MaskPlan, { plmns, own = [] }: Network): Mask {
  return new Mask(secret, { plmns, own: [...own, ...hosts] });
}

export function maskFor(desk: Desk, network: Network = {}): Mask {
  return maskWith(planFor(desk), network);
}

/** A secret can begin on one line of a log and go on in the next. */
function logsOf(lines: readonly LogLine[]): string[] {
  return [...Map.groupBy(lines, ({ file }) => file).values()].map((own) =>
    own
      .toSorted((a, b) => a.line - b.line)
      .map(({ text, from }) => text.slice(/\S/.test(text.slice(0, from)) ? from : 0))
      .join('\n'),
  );
}

export const peopleIn = (journal: Incident['journal']): string[] =>
  journal.flatMap(({ actor, owner }) => (owner ? [actor, owner] : actor));

export function maskOf(file: CaseFile): Mask {
  const [exhibits, members] = [file.load('exhibits') ?? NO_EXHIBITS, file.load('members') ?? []];
  return maskOn(maskPlanOf(file), { incident: viewOf(file), exhibits, members });
}

/** It knows the incident's subscribers and secrets, wherever they turn up. */
export function maskOn(plan: MaskPlan, { incident, exhibits, members }: Contents): Mask {
  const { lines } = exhibits;
  const { proposals } = plan;
  const own = peopleIn(incident.journal);
  return maskWith(plan, { plmns: incident.plmns, own })
    .withhold(proposals.flatMap(({ proposal }) => filesInArguments(proposal.args)))
    .learnAddresses(innerAddressesOf(exhibits, incident))
    .learnSubscribers(members)
    .learn([incident, proposals, logsOf(lines), lines.map(({ subscriber }) => subscriber)]);
}

/** The phones' and the far hosts'. One that a finding names as an element, such as a dead DNS server, is the network's. */
function innerAddressesOf({ frames, ladders }: Exhibits, { evidence, elements }: Incident): Set<string> {
  const fields = frames.flatMap(({ layers }) => layers.flatMap(({ fields }) => fields));
  const inner = new Set([
    ...fields.flatMap(([name, value]) => (name.startsWith('Inner ') ? value : [])),
    ...ladders.flatMap(({ paths = [] }) => paths.flatMap(({ ue_address }) => ue_address ?? [])),
  ]);
  const named = [
    ...evidence.flatMap(({ address }) => address ?? []),
    ...elements.flatMap(({ addresses }) => addresses),
  ];
  return inner.difference(new Set(named));
}

/** As an id, it still has to tell incidents apart, and be fit for a file's name. */
export function maskedId(mask: Mask, id: string): string {
  const tag = mask.json(digest(id)).slice(0, ID_TAG);
  return mask
    .text(id)
    .replaceAll(REMOVED, tag)
    .replace(/[^\w.-]/g, '')
    .slice(0, LONGEST_ID);
}
