import { expect, it } from 'vitest';
import { call, causeOf, causesOf, completed, failed, line, mm, packets, SESSION } from '../../e2e/support/scenario';

const LATER = { at: 130 };
const NEXT_DAY = { at: 90_000 };
const logged = (reporter, signal, details) =>
  line(reporter, signal, { about: null, procedure: 'registration', ...details });

it.each([
  ['the subscriber gets through', [failed('registration', 1), completed('registration', 1, LATER)], true],
  ['only another does', [failed('registration', 1), completed('registration', 2, LATER)], false],
  ['only one of two does', [failed('registration', [1, 2]), completed('registration', 1, LATER)], false],
  ['another procedure works', [failed(SESSION, 1), completed('registration', 1, LATER)], false],
  ['it was a handover', [failed('handover', 1), completed('handover', 1, LATER)], false],
  ["a phone's own log shows both", [logged('ue', 'failed'), logged('ue', 'completed', LATER)], true],
  ['it names nobody, and somebody gets through', [logged('amf', 'failed'), logged('amf', 'completed', LATER)], false],
  ['it names nobody, and the next day works', [logged('amf', 'failed'), logged('amf', 'completed', NEXT_DAY)], true],
])('of a failure with no known cause, where %s', (_, scenario, over) => {
  const cause = causeOf(scenario);
  expect([cause.over, cause.title.endsWith('since recovered')]).toEqual([over, over]);
});

it.each([
  [LATER, 'config'],
  [NEXT_DAY, 'manual'],
])('keeps the change for a fault that it names, until an hour has passed without it: %j', (when, kind) => {
  const scenario = [line('smf', 'pool-exhausted'), failed(SESSION, 1), completed(SESSION, 1, when)];
  expect(causeOf(scenario).remedy.kind).toBe(kind);
});

it("leaves the AMF's algorithms alone once the same phone has registered under them", () => {
  const refused = failed('registration', 1, { cause: mm(23) });
  expect(causeOf([refused]).remedy.kind).toBe('config');
  expect(causeOf([refused, completed('registration', 1, LATER)])).toMatchObject({
    title: 'Security algorithms do not match, since recovered',
    remedy: { kind: 'manual' },
  });
});

it('leads with a UPF that is silent now, over its restart before', () => {
  const scenario = [
    completed(SESSION, [1, 2, 3, 4, 5], { at: 10 }),
    packets('restarted', 'upf'),
    call('smf', 'unanswered', 'upf', { at: 90, until: 1000 }),
  ];
  expect(causesOf(scenario).map(({ category, over }) => [category, over])).toEqual([
    ['silent-peer', false],
    ['restarted-peer', true],
  ]);
});

it.each([
  [
    'starts again the next day, and a session works',
    [logged('smf', 'completed', { procedure: SESSION, at: 90_100 })],
    true,
  ],
  ['starts again the next day, and nobody tries', [], false],
])("of a UPF that an SMF's log found silent, and that %s", (_, after, over) => {
  const scenario = [line('smf', 'unanswered', { about: 'upf' }), line('upf', 'ready', NEXT_DAY), ...after];
  expect(causeOf(scenario).over).toBe(over);
});
