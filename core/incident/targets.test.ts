import { expect, it } from 'vitest';
import { deskWithLab } from '../../e2e/support/desk';
import { scratch } from '../../e2e/support/scratch';
import { listTargets, replaceTarget } from './targets';

it('replaces a target whose name is typed in another case, and makes no second one', () => {
  const [{ desk }, dir] = [deskWithLab(), scratch()];
  replaceTarget(desk, { name: 'LAB', kind: 'compose', dir });
  expect(listTargets(desk).map(({ definition }) => definition)).toMatchObject([
    { name: 'manual' },
    { name: 'lab', dir },
  ]);
});
