// The mask of a data folder, and of one incident in it.
import { randomBytes } from 'node:crypto';
import * as z from 'zod';
import type { LogLine } from '../../findings/exhibits';
import { Mask, type Network } from '../../masking/mask';
import { REMOVED } from '../../masking/redaction';
import { digest } from '../../remediation/proposal';
import { Settings } from '../../store/settings';
import type { CaseFile } from '../case-file';
import type { Desk } from '../desk';
import { listTargets } from '../targets';
import { viewOf } from '../view';
import { filesInArguments } from './proposed-files';

const ID_TAG = 12;
const LONGEST_ID = 100;

export function maskFor(desk: Desk, { plmns, own = [] }: Network = {}): Mask {
  const secrets = new Settings(desk.store, 'secret', z.string());
  const secret = desk.store.atomically(() => {
    const known = secrets.get('pseudonyms') ?? randomBytes(32).toString('hex');
    secrets.set('pseudonyms', known);
    return known;
  });
  const hosts = listTargets(desk).flatMap(({ definition }) => Reflect.get(definition, 'host') ?? []);
  return new Mask(secret, { plmns, own: [...own, ...hosts] });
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

/** It knows the incident's subscribers and secrets, wherever they turn up. */
export function maskOf(file: CaseFile): Mask {
  const incident = viewOf(file);
  const { lines = [] } = file.load('exhibits') ?? {};
  const { proposals } = file;
  const own = incident.journal.map(({ actor }) => actor);
  return maskFor(file.desk, { plmns: incident.plmns, own })
    .withhold(proposals.flatMap(({ proposal }) => filesInArguments(proposal.args)))
    .learnSubscribers((file.load('members') ?? []).flatMap((names) => names.split('\n')))
    .learn([incident, proposals, logsOf(lines), lines.map(({ subscriber }) => subscriber)]);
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
