// Puts one small fault at a time into the middle, and counts how many of them a test notices.
import { globSync, readFileSync } from 'node:fs';
import { setPriority } from 'node:os';
import { dirname, join } from 'node:path';
import { parseArgs } from 'node:util';
import * as z from 'zod';
import { randomness } from '../support/mutation';
import { ROOT } from '../support/recordings';
import { applied, describeMutant, instrumented, type Mutant, mutantsOf } from './mutants';
import { processorSeconds, type Tests, Trials } from './trials';

const FOLDERS = ['core/flows', 'core/findings', 'core/diagnosis'];
/** These read whole recordings or very long logs. */
const SLOW = [
  'core/diagnosis/investigator.test.ts',
  'core/diagnosis/faults.test.ts',
  'core/findings/logs/sightings.test.ts',
];
const ANSWERS = ['e2e/answers.test.ts'];
/** A run that takes this many times as long as all the tests with no fault is taken never to end. */
const PATIENCE = 2;
const NICENESS = 5;
const LABELS = { failed: 'killed', endless: 'endless', passed: 'SURVIVED', unreached: 'UNREACHED' };

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seed: { type: 'string' }, count: { type: 'string' }, answers: { type: 'boolean' } },
});
const { seed, count, answers } = z
  .object({
    seed: z.coerce.number().int().default(1),
    count: z.coerce.number().int().positive().default(200),
    answers: z.boolean().default(false),
  })
  .parse(values);

const files = globSync(`{${FOLDERS}}/**/*.ts`, { cwd: ROOT, exclude: ['core/diagnosis/model/**'] }).sort();
const fast = files.filter((file) => file.endsWith('.test.ts') && !SLOW.includes(file));
const isChosen = (file: string): boolean =>
  positionals.length === 0 || positionals.some((path) => file.startsWith(path));
const sources = new Map(
  files
    .filter((file) => !file.endsWith('.test.ts') && isChosen(file))
    .map((file) => [file, readFileSync(join(ROOT, file), 'utf8')]),
);

function sampleOf(all: readonly Mutant[]): Mutant[] {
  const [left, below] = [[...all], randomness(seed)];
  return Array.from({ length: Math.min(count, all.length) }).flatMap(() => left.splice(below(left.length), 1));
}

/** The likeliest to fail come first: its own, and then its neighbours'. */
function nearestFirst(tests: readonly Tests[], source: string): Tests[] {
  const distanceOf = ({ file }: Tests): number =>
    Number(file !== source.replace(/\.ts$/, '.test.ts')) + Number(dirname(file) !== dirname(source));
  return tests.toSorted((a, b) => distanceOf(a) - distanceOf(b));
}

/** Gives those that no test of `files` notices. Each is tried only against the tests that reach it. */
async function survivorsOf(trials: Trials, mutants: readonly Mutant[], files: readonly string[]): Promise<Mutant[]> {
  const before = processorSeconds();
  const watched = new Map([...sources].map(([file, source]) => [file, instrumented(file, source, mutants)]));
  const reaching = await trials.reach(files, watched);
  const patience = PATIENCE * (processorSeconds() - before);
  const survivors: Mutant[] = [];
  for (const [place, mutant] of mutants.entries()) {
    const { file } = mutant;
    const [source, tests] = [sources.get(file) as string, nearestFirst(reaching(place), file)];
    const outcome =
      tests.length === 0 ? 'unreached' : await trials.run(tests, new Map([[file, applied(source, mutant)]]), patience);
    console.log(`${LABELS[outcome].padEnd(10)}${describeMutant(source, mutant)}`);
    if (outcome === 'passed' || outcome === 'unreached') survivors.push(mutant);
  }
  return survivors;
}

function report(title: string, sample: readonly Mutant[], survivors: readonly Mutant[]): void {
  console.log(`\n${title}`);
  for (const folder of [...FOLDERS, 'core']) {
    const [tried, left] = [sample, survivors].map(
      (own) => own.filter(({ file }) => file.startsWith(folder)).length,
    ) as [number, number];
    if (tried > 0) console.log(`  ${folder}: ${tried - left} of ${tried} (${Math.round(100 * (1 - left / tried))}%)`);
  }
}

setPriority(NICENESS);
const all = [...sources].flatMap(([file, source]) => mutantsOf(file, source));
if (all.length === 0) throw new Error(`There is nothing to mutate there. Give a path within ${FOLDERS.join(', ')}.`);
const sample = sampleOf(all);
console.log(`${sample.length} of ${all.length} mutants, from seed ${seed}`);

const trials = await Trials.open();
const survivors = await survivorsOf(trials, sample, fast);
report('Killed by the fast tests', sample, survivors);
if (answers) report('Killed by those or by e2e/answers', sample, await survivorsOf(trials, survivors, ANSWERS));
await trials.close();
console.log(`\n${Math.round(processorSeconds())} s of processor time`);
// Vitest sets it for the tests that failed, as they should.
process.exitCode = 0;
