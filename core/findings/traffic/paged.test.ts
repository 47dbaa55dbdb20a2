import { expect, it } from 'vitest';
import { before, ONE, pingsToTwo, TWO } from '../../../e2e/support/conversations';
import { GNB } from '../../../e2e/support/traffic';
import { answerTo, breaksIn, connects } from '../../../e2e/support/user-plane';
import { Wire } from '../../../e2e/support/wire';
import { MM } from '../../protocols/nas/names';
import { NGAP } from '../../protocols/ngap/procedures';

const falls = { answered: before(5) };

/** Subscriber 1 has the silent phone. */
function paging(who, times, answeredAt) {
  const wire = new Wire().at(-5);
  for (const [at, phone] of [ONE, TWO].entries()) connects(wire, at + 1, phone).isReleased();
  for (const time of times) wire.at(time).ngap(NGAP.paging, 'initiating', { tmsi: who });
  if (answeredAt)
    wire
      .at(answeredAt)
      .ue()
      .begin(MM.serviceRequest, { identity: { tmsi: who } });
  return wire.until(40);
}

it.each([
  ['paged in vain meanwhile', () => paging(1, [5.1, 7]), 'paged gnb'],
  ['paged, and answers', () => paging(1, [5.1], 5.2), 'n3 upf'],
  ['not paged, while another is', () => paging(2, [5.1, 7]), 'n3 upf'],
  ['paged while it still got answers', () => paging(1, [1, 3]), 'n3 upf'],
  ['paged only afterwards', () => paging(1, [12, 14]), 'n3 upf'],
])('judges a silent phone that is %s', (_, signalling, answer) => {
  expect(answerTo({ n3: [pingsToTwo(falls)] }, signalling())).toBe(answer);
});

it.each([
  ['has its answers', { at: 'nat' }, 'paged gnb'],
  ['has only the tunnel device', { at: 'tun', ...falls }, 'paged gnb'],
  ['shows that no answer comes', { at: 'nat', ...falls }, 'translated dn'],
])('judges a phone that is paged in vain, where N6 %s', (_, talk, answer) => {
  expect(answerTo({ n3: [pingsToTwo(falls)], n6: [pingsToTwo(talk)] }, paging(1, [5.1, 7]))).toBe(answer);
});

it('names the gNB, and cites the paging last', () => {
  const [{ address, cites }] = breaksIn({ n3: [pingsToTwo(falls)] }, paging(1, [5.1, 7]));
  expect([address, cites.at(-1)]).toEqual([GNB, 'a.pcap 5.1']);
});
