// Learning never applies itself: a fix that worked becomes a draft, and only a person makes it a runbook.
import { existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { stringify } from 'yaml';
import { DispatchError } from '../errors';
import type { Proposal } from '../remediation/proposal';
import type { Signature } from './episode';
import { readRunbook } from './runbook';

export const DRAFTS = 'proposed';

export interface Draft {
  readonly path: string;
  readonly text: string;
}

/** A runbook has one action, so the first of the changes is its resolution, and its steps name the rest. */
export function draftOf(
  folder: string,
  incidentId: string,
  title: string,
  signature: Signature,
  [proposal, ...others]: readonly [Proposal, ...Proposal[]],
  now: number,
): Draft {
  const { procedure, nf, category, target } = signature;
  const { action, args } = proposal;
  // The same fix for other subscribers is not a further step of this one.
  const besides = others.filter((each) => each.action !== action || !args.imsi);
  const slug = `${procedure ?? 'any'}-${incidentId}`;
  const frontMatter = {
    slug,
    title,
    procedure: procedure ?? 'any',
    added: new Date(now * 1000).toISOString().slice(0, 10),
    // Its args are literal, so it must not match another subscriber's incident or another network's.
    symptoms: { ...(nf && { nf }), category, target, ...(args.imsi && { imsi: args.imsi }) },
    steps: [...proposal.steps, ...besides.map((each) => `${incidentId} also took: ${each.title}.`)],
    resolution: { action, args },
  };
  const body = `Drafted from ${incidentId}, which was closed as resolved after this fix.\n\nCheck the symptoms and the args before it is promoted.\n`;
  return {
    path: join(folder, DRAFTS, `${slug}.md`),
    text: `---\n${stringify(frontMatter, { lineWidth: 0 })}---\n\n${body}`,
  };
}

export function writeDraft({ path, text }: Draft): void {
  mkdirSync(join(path, '..'), { recursive: true, mode: 0o700 });
  writeFileAtomic.sync(path, text, { mode: 0o600 });
}

export function promote(folder: string, name: string): string {
  const [from, to] = [join(folder, DRAFTS, basename(name)), join(folder, basename(name))];
  readRunbook(from, 'draft');
  return move(from, to, 'Rename the draft, or remove that runbook.');
}

/** It becomes a draft again, so nothing that a person wrote is lost. */
export function withdraw(folder: string, name: string): string {
  const [from, to] = [join(folder, basename(name)), join(folder, DRAFTS, basename(name))];
  readRunbook(from, 'operator');
  mkdirSync(join(folder, DRAFTS), { recursive: true, mode: 0o700 });
  return move(from, to, 'Discard that draft first.');
}

export function discard(folder: string, name: string): void {
  const path = join(folder, DRAFTS, basename(name));
  readRunbook(path, 'draft');
  rmSync(path);
}

function move(from: string, to: string, wayOut: string): string {
  if (existsSync(to)) throw new DispatchError('refused', `${to} already exists. ${wayOut}`);
  renameSync(from, to);
  return to;
}
