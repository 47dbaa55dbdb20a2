// Learning never applies itself: a fix that worked becomes a draft, and only a person makes it a runbook.
import { existsSync, mkdirSync, renameSync } from 'node:fs';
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

export function draftOf(
  folder: string,
  incidentId: string,
  title: string,
  signature: Signature,
  proposal: Proposal,
  now: number,
): Draft {
  const { procedure, nf, category, target } = signature;
  const { action, args } = proposal;
  const slug = `${procedure ?? 'any'}-${incidentId}`;
  const frontMatter = {
    slug,
    title,
    procedure: procedure ?? 'any',
    added: new Date(now * 1000).toISOString().slice(0, 10),
    // Its args are literal, so it must not match another subscriber's incident or another network's.
    symptoms: { ...(nf && { nf }), category, target, ...(args.imsi && { imsi: args.imsi }) },
    steps: proposal.steps,
    resolution: { action, args },
  };
  const body = `Drafted from ${incidentId}, which was closed as resolved after this fix.\n\nTo use it, check the symptoms and the args, and move this file up one folder.\n`;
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
  if (existsSync(to))
    throw new DispatchError('refused', `${to} already exists. Rename the draft, or remove that runbook.`);
  renameSync(from, to);
  return to;
}
