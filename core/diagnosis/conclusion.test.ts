import { expect, it } from 'vitest';
import { call, completed, EPOCH, factsOf, failed, http, imsi, mm, range, rivalsIn } from '../../e2e/support/scenario';
import { conclude } from './conclusion';
import { ground } from './grounds';
import { Scene } from './scene';

const OUTAGE = [
  call('ausf', 'unanswered', 'udm', { who: [1, 2], address: '10.0.0.12', until: 110 }),
  call('amf', 'error-response', 'ausf', { who: [1, 2], cause: http(504), at: 101 }),
  failed('registration', [1, 2], { at: 99, until: 111, cause: mm(90) }),
];

function concluded(winner, losers = [], scenario = OUTAGE) {
  const scene = Scene.of(factsOf(scenario), { start: 0, end: 0 });
  const causes = scene.of('unanswered');
  const hypothesis = ({ bases = ['shown'], ...rest }) => ({
    nf: 'udm',
    category: 'some',
    grounds: bases.flatMap((basis) => ground(basis, '', causes)),
    causes,
    breaks: [],
    remedy: { kind: 'restart', nf: 'udm' },
    ...rest,
  });
  const won = scene.items.filter(({ alarm }) => alarm);
  return { scene, ...conclude(scene, hypothesis(winner), won, losers.map(hypothesis)) };
}

it('says where, when, for whom and by which way', () => {
  const { scene, chain, citations, ...cause } = concluded({});
  expect(cause).toMatchObject({
    address: '10.0.0.12',
    procedure: 'registration',
    since: EPOCH + 99,
    until: EPOCH + 111,
    affected_sample: [imsi(1), imsi(2)],
    remedy: { kind: 'restart' },
  });
  expect(chain.map((place) => scene.items[place].about)).toEqual(['udm', 'ausf', 'amf']);
  expect(citations.map(({ frame }) => frame)).toEqual(range(1, 6));
});

it('offers no change for a hint, and keeps its steps for a person', () => {
  expect(concluded({ bases: ['position'] }).remedy.kind).toBe('manual');
  const { remedy } = concluded({ bases: ['position'], remedy: { kind: 'config', nf: 'udm', steps: ['the step'] } });
  expect([remedy.kind, remedy.steps.at(-1)]).toEqual(['manual', 'the step']);
});

it('offers no change for what is over, and calls it healed only when all whom it hit work again', () => {
  const after = (...more) => concluded({ over: true }, [], [...OUTAGE, ...more]);
  expect(after()).toMatchObject({ healed: false, remedy: { kind: 'manual' } });
  expect(after(completed('registration', [1, 3], { at: 150 })).healed).toBe(false);
  expect(after(completed('registration', [1, 2], { at: 50 })).healed).toBe(false);
  expect(after(completed('registration', [1, 2], { at: 150 })).healed).toBe(true);
  expect(concluded({}, [], [...OUTAGE, completed('registration', [1, 2], { at: 150 })]).healed).toBe(false);
});

it.each([
  ['is as firm', {}, { nf: 'scp' }, 'open', 'medium'],
  ['is less firm', {}, { nf: 'scp', bases: ['fits'] }, 'refuted', 'high'],
  ['has something against it', {}, { nf: 'scp', bases: ['stated', 'against'] }, 'refuted', 'high'],
  ['is superseded', { supersedes: ['shallow'] }, { nf: 'scp', category: 'shallow' }, 'refuted', 'high'],
  ['claimed other findings', {}, { nf: 'scp', causes: [] }, undefined, 'high'],
  ['names the same element', {}, {}, undefined, 'high'],
])('weighs a loser that %s', (_, winner, loser, standing, confidence) => {
  const cause = concluded(winner, [loser]);
  expect([Object.values(rivalsIn(cause))[0], cause.confidence]).toEqual([standing, confidence]);
});

it('lets the firmest loser speak for its element', () => {
  expect(concluded({}, [{ nf: 'scp', bases: ['fits'] }, { nf: 'scp' }]).rivals).toMatchObject([
    { nf: 'scp', evidence: [] },
  ]);
});
