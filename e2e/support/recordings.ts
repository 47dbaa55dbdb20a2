import { cpSync, readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';

export const ROOT: string = resolve(process.env.DISPATCH_TEST_ROOT ?? join(import.meta.dirname, '../..'));
export const RECORDINGS: string = join(ROOT, 'e2e/recordings');
/** The public corpus cannot be copied into the project, so the tests that need it read it from beside the checkout. */
export const SHARED: string = resolve(process.env.DISPATCH_SHARED ?? join(ROOT, '../shared'));

export const recording = (name: string, ...rest: string[]): string => join(RECORDINGS, name, ...rest);

export function recordingNames(): string[] {
  return readdirSync(RECORDINGS).filter((name) => !name.endsWith('.md'));
}

export function truthOf(name: string): {
  faulty_nf: string | null;
  affected_supis: string[];
  [field: string]: unknown;
} {
  return JSON.parse(readFileSync(recording(name, 'truth.json'), 'utf8'));
}

/** A copy under a name that gives nothing away, without its labels. */
export function copyOf(name: string, into: string): string {
  const folder = join(into, `case-${readdirSync(into).length}`);
  cpSync(recording(name), folder, { recursive: true, filter: (path) => !path.endsWith('truth.json') });
  return folder;
}
