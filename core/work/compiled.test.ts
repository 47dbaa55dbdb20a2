import { readdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { scratch } from '../../e2e/support/scratch';
import { loadBundle } from './compiled';

function bundleIn(folder) {
  const [path, cache] = [join(folder, 'bundle.cjs'), join(folder, 'cache')];
  const write = (word) => writeFileSync(path, `exports.word = () => '${word}';`);
  const run = (into = cache) => {
    const { exports, remember } = loadBundle(path, into);
    const word = exports.word();
    remember();
    return word;
  };
  write('one…');
  return { path, write, run, stored: () => join(cache, readdirSync(cache)[0]) };
}

it('stores the compiled code once, and uses it from then on', () => {
  const { run, stored } = bundleIn(scratch());
  expect(run()).toBe('one…');
  utimesSync(stored(), 0, 0);
  expect(run()).toBe('one…');
  expect(statSync(stored()).mtimeMs).toBe(0);
});

it('does not run the code of an earlier build of the same length', () => {
  const { write, run } = bundleIn(scratch());
  run();
  write('two…');
  expect(run()).toBe('two…');
});

it.each([0, 3, 100])('replaces a cache that was cut to %i bytes', (length) => {
  const { run, stored } = bundleIn(scratch());
  run();
  writeFileSync(stored(), readFileSync(stored()).subarray(0, length));
  expect(run()).toBe('one…');
  expect(statSync(stored()).size).toBeGreaterThan(100);
});

it('runs where the cache cannot be written', () => {
  const { path, run } = bundleIn(scratch());
  expect(run(join(path, 'below-a-file'))).toBe('one…');
});

it('runs a bundle once, though a later part asks for it', () => {
  const folder = scratch();
  writeFileSync(join(folder, 'bundle.cjs'), "exports.own = {}; exports.later = () => require('./part.cjs');");
  writeFileSync(join(folder, 'part.cjs'), "module.exports = require('./bundle.cjs').own;");
  const { exports } = loadBundle(join(folder, 'bundle.cjs'), undefined);
  expect(exports.later()).toBe(exports.own);
});
