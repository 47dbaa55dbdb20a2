import { expect, it } from 'vitest';
import { proceduresIn, Wire } from '../../e2e/support/wire';
import { MM } from '../protocols/nas/names';
import { NGAP } from '../protocols/ngap/procedures';

function outcomeOf(pages, answeredAt, tmsi = 0xaa) {
  const wire = new Wire();
  wire.ue().registers(1, 0xaa).isReleased();
  for (const at of pages) wire.at(at).ngap(NGAP.paging, 'initiating', { tmsi: 0xaa });
  if (answeredAt) wire.at(answeredAt).ue().begin(MM.serviceRequest, { identity: { tmsi } });
  return proceduresIn(wire.until(100)).filter((each) => each.includes('paging'));
}

it.each([
  ['answered', [10], 11, ['completed']],
  ['answered at the second page', [10, 12], 13, ['completed']],
  ['paged again and again', [10, 12, 14], undefined, ['unanswered ue']],
  ['paged once, which proves nothing', [10], undefined, ['abandoned']],
  ['paged once on three gNBs', [10, 10.01, 10.02], undefined, ['abandoned']],
  ['back long after the pages', [10, 12], 50, ['unanswered ue']],
  ['paged for new data later', [10, 12, 60], 61, ['unanswered ue', 'completed']],
])('follows a phone that is %s', (_, pages, answeredAt, outcomes) => {
  expect(outcomeOf(pages, answeredAt)).toEqual(outcomes.map((each) => `1 paging ${each}`));
});

it("takes no other phone's request for the answer", () => {
  expect(outcomeOf([10, 12], 13, 0xbb)).toEqual(['1 paging unanswered ue']);
});
