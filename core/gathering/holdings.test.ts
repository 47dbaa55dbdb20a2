import { expect, it } from 'vitest';
import { saved } from '../../e2e/support/packets';
import { scratch } from '../../e2e/support/scratch';
import { repeatsAmong } from './holdings';

const HEAD = 'x'.repeat(5000);

it('tells files of one size apart by their digests, and waits for none that begins like no other', async () => {
  const folder = scratch();
  const given = (name, text, digest = Promise.resolve(text)) => ({
    name,
    path: saved(folder, name, text),
    size: text.length,
    digest,
  });
  const candidates = [
    given('first', `${HEAD}a`),
    given('unlike', `b${HEAD}`, new Promise(() => {})),
    given('other-end', `${HEAD}b`),
    given('copy', `${HEAD}a`),
  ];
  expect([...(await repeatsAmong(candidates))]).toEqual([['copy', 'first']]);
});

it('knows a held file by its digest alone, since less of it is kept', async () => {
  const [size, digest] = [HEAD.length, Promise.resolve('same')];
  const again = { name: 'again', path: saved(scratch(), 'again', HEAD), size, digest };
  expect([...(await repeatsAmong([{ name: 'held', size, digest }, again]))]).toEqual([['again', 'held']]);
});
