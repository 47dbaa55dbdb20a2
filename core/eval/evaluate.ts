import { cpSync, existsSync, readdirSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readJson } from '../documents';
import { DispatchError, unreadable } from '../errors';
import { openDesk } from '../incident/desk';
import { kindOf } from '../incident/file-kinds';
import type { Gather } from '../incident/gather';
import { withScratch } from '../incident/gather-host';
import { triage } from '../incident/intake';
import { type Marks, type Score, score } from './score';
import { Truth } from './truth';

const LABELS = 'truth.json';

export interface Evaluation {
  readonly cases: readonly (Score & { readonly name: string; readonly seconds: number })[];
  readonly right: number;
  readonly confidently_wrong: number;
  /** Cases with a labelled fault whose signalling it found healthy. */
  readonly called_healthy: number;
  /** For each mark: how many cases got it, of those whose labels give it. */
  readonly marks: Readonly<Record<keyof Marks, readonly [got: number, of: number]>>;
}

/** Triages each labelled folder under `dir` from a copy with no name and no labels, in a data folder with no memory. */
export async function evaluate(dir: string, packageRoot: string, gather: Gather, withLogs = true): Promise<Evaluation> {
  const cases: Evaluation['cases'][number][] = [];
  for (const folder of casesIn(dir)) {
    const truth = readJson(join(folder, LABELS), Truth, "a case's labels");
    await withScratch(async (scratch) => {
      const copy = join(scratch, 'case');
      cpSync(folder, copy, {
        recursive: true,
        dereference: true,
        preserveTimestamps: true,
        filter: (path) => basename(path) !== LABELS,
      });
      if (!withLogs) removeLogs(copy);
      const desk = openDesk(join(scratch, 'home'), packageRoot, 'evaluation', gather);
      const began = performance.now();
      try {
        const result = await triage(desk, { paths: [copy] }).catch((error) => {
          if (error instanceof DispatchError && error.kind === 'input')
            return { verdict: 'inconclusive', incident: null } as const;
          throw error;
        });
        cases.push({
          name: basename(folder),
          ...score(truth, result),
          seconds: Math.round(performance.now() - began) / 1000,
        });
      } finally {
        desk.store.close();
      }
    });
  }
  const tally = (name: keyof Marks): [number, number] => [
    cases.filter((each) => each[name]).length,
    cases.filter((each) => each[name] !== null).length,
  ];
  return {
    cases,
    right: cases.filter(({ right }) => right).length,
    confidently_wrong: cases.filter(({ confidently_wrong }) => confidently_wrong).length,
    called_healthy: cases.filter(({ element, answer }) => !element && answer === 'healthy').length,
    marks: {
      element: tally('element'),
      action: tally('action'),
      subscribers: tally('subscribers'),
      citations: tally('citations'),
    },
  };
}

function casesIn(dir: string): string[] {
  let names: string[];
  try {
    names = readdirSync(dir).sort();
  } catch (error) {
    throw unreadable(dir, error);
  }
  const folders = names.includes(LABELS)
    ? [dir]
    : names.map((name) => join(dir, name)).filter((path) => existsSync(join(path, LABELS)));
  if (folders.length === 0) throw new DispatchError('input', `${dir}: no folder in it has a ${LABELS}.`);
  return folders;
}

function removeLogs(folder: string): void {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (entry.isFile() && (kindOf(path, entry.name).kind === 'text' || /\.log\b/.test(entry.name))) rmSync(path);
  }
}
