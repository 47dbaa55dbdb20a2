import { expect, it } from 'vitest';
import { amfLine } from '../../e2e/support/logs';
import { saved } from '../../e2e/support/packets';
import { imsi, range } from '../../e2e/support/scenario';
import { scratch } from '../../e2e/support/scratch';
import { gatherHere } from '../gathering/gather-job';

it('keeps of a long log what leads up to its last alarm, and the surroundings of each cited line', async () => {
  const rejects = { 100: 7, 10000: 22 };
  const text = range(1, 13_000).map((at) =>
    amfLine(
      at / 100,
      rejects[at] ? 'WARNING' : 'INFO',
      rejects[at] ? `[${imsi(at)}] Registration reject [${rejects[at]}]` : 'tick',
    ),
  );
  const { exhibits } = await gatherHere({
    paths: [saved(scratch(), 'amf.log', text.join(''))],
    baseline: null,
    keep: scratch(),
  });
  expect(exhibits.lines.map((each) => each.line)).toEqual([...range(94, 13), ...range(4001, 8000)]);
});
