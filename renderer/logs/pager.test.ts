import { expect, it } from 'vitest';
import { turnsOfExcerpt } from './excerpt';
import { createPager, MOST_LINES } from './pager';

const LINES = Array.from({ length: 10_000 }, (_, at) => ({
  file: 'amf.log',
  line: at + 1,
  level: at % 2 ? 'error' : 'info',
  element: 'amf',
  text: `line ${at + 1}`,
}));
const numbersIn = (pager) => pager.getState().lines.map(({ line }) => line);
const run = (first, length) => Array.from({ length }, (_, at) => first + at);

it('opens around a line that the filter leaves out, whichever side answers first', async () => {
  for (const sides of [
    ['earlier', 'later'],
    ['later', 'earlier'],
  ]) {
    const pager = createPager(turnsOfExcerpt(LINES, { level: 'warning' }), LINES[5000]);
    await Promise.all(sides.map((side) => pager.extend(side)));
    const { opening } = pager.getState();
    expect(numbersIn(pager).slice(opening - 2, opening + 2)).toEqual([4998, 5000, 5002, 5004]);
  }
});

it('reaches either end with no gap, and holds only so much on the way', async () => {
  const pager = createPager(turnsOfExcerpt(LINES, {}), LINES[5000]);
  while (pager.getState().later === 'more') await pager.extend('later');
  expect(numbersIn(pager)).toEqual(run(10_001 - MOST_LINES, MOST_LINES));
  expect(numbersIn(pager)[0] + pager.getState().opening).toBe(5001);
  while (pager.getState().earlier === 'more') await pager.extend('earlier');
  expect([numbersIn(pager), pager.getState()]).toMatchObject([run(1, MOST_LINES), { opening: 5000, later: 'more' }]);
});

it('drops a page for an end that was shed while it was on its way', async () => {
  const [turn, slow] = [turnsOfExcerpt(LINES, {}), Promise.withResolvers()];
  const pager = createPager(
    (request) => (request.backwards ? slow.promise.then(() => turn(request)) : turn(request)),
    LINES[500],
  );
  await pager.extend('later');
  const late = pager.extend('earlier');
  while (numbersIn(pager)[0] === 501) await pager.extend('later');
  slow.resolve();
  await late;
  expect([numbersIn(pager), pager.getState().earlier]).toEqual([run(numbersIn(pager)[0], MOST_LINES), 'more']);
});
