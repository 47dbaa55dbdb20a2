import { expect, it } from 'vitest';
import { gatherHere } from '../../core/gathering/gather-job';
import { publicFiles } from '../support/public';

it.each(publicFiles().filter(({ verdict }) => verdict))(
  '$file is $verdict, as its manifest says',
  async ({ path, verdict }) => {
    expect((await gatherHere({ paths: [path], baseline: null })).facts.verdict).toBe(verdict);
  },
);
