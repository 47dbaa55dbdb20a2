import { expect, it } from 'vitest';
import { call, factsOf, failed, http, line, mm, packets } from '../../e2e/support/scenario';
import { investigate } from './investigator';

function chainIn(...scenario) {
  const facts = factsOf(scenario);
  return investigate(facts).root_cause.chain.map((place) => facts.evidence[place]);
}

const linksIn = (...scenario) =>
  chainIn(...scenario).map(({ source, signal, about }) => `${source} ${signal} ${about}`);
const silent = call('udm', 'unanswered', 'udr', { who: [1, 2] });
const rejected = (details, who = 1) => failed('registration', who, { cause: mm(90), ...details });
const passedUp = (nf, status = 504) => call(null, 'error-response', nf, { who: 1, cause: http(status) });

it('runs from the fault through each element in between, once, to the failure', () => {
  expect(linksIn(silent, passedUp('ausf'), passedUp('udm'), passedUp('udm', 500), rejected())).toEqual([
    'pcap unanswered udr',
    'pcap error-response udm',
    'pcap error-response ausf',
    'pcap failed amf',
  ]);
});

it('ends at the failure nearest the subscriber, in packets, within which the fault is seen, and with a cause', () => {
  const endOf = (...failures) => chainIn(silent, ...failures).at(-1);
  expect(endOf(rejected({ plane: 'sbi' }, 2), rejected()).plane).toBe('n2');
  expect(endOf(line('amf', 'failed', { procedure: 'registration', who: 2 }), rejected({ plane: 'sbi' })).source).toBe(
    'pcap',
  );
  expect(endOf(rejected({ cause: mm(95) }, 3), rejected()).cause).toEqual(mm(90));
  expect(endOf(rejected({ cause: undefined }, 2), rejected()).cause).toEqual(mm(90));
});

it("takes in the caller's own log where the packets show nothing in between", () => {
  const gaveUp = (nf) => line(nf, 'unanswered', { about: 'udr' });
  expect(linksIn(silent, gaveUp('udm'), rejected())).toEqual([
    'pcap unanswered udr',
    'log unanswered udr',
    'pcap failed amf',
  ]);
  expect(linksIn(silent, gaveUp('pcf'), rejected())).toHaveLength(2);
  expect(linksIn(silent, gaveUp('udm'), passedUp('udm'), rejected())).not.toContain('log unanswered udr');
});

it('shows what followed where nobody failed', () => {
  expect(linksIn(line('udm', 'crash'), line('ausf', 'refused', { about: 'udm', at: 105 }))).toEqual([
    'log crash udm',
    'log refused udm',
  ]);
});

it("begins a mismatch at the blamed end's own setting", () => {
  const offer = (nf, sst) => packets('offer', nf, { plmns: [], tacs: [], slices: [{ sst }] });
  const holds = (sst) => packets('subscription', 'udr', { who: 1, slices: [{ sst }] });
  const refused = rejected({ cause: mm(62), requested: [{ sst: 1 }] });
  expect(linksIn(offer('gnb', 1), offer('amf', 2), holds(1), refused)).toEqual(['pcap offer amf', 'pcap failed amf']);
  expect(linksIn(offer('gnb', 1), holds(2), refused)).toEqual(['pcap subscription udr', 'pcap failed amf']);
});
