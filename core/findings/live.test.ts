import { expect, it } from 'vitest';
import { call, EPOCH, factsOf } from '../../e2e/support/scenario';
import { withLive } from './live';

const stopped = (about, deliberate) => ({
  what: { signal: 'stopped', about, what: 'unit', state: 'dead' },
  entry: '',
  command: 'ps',
  text: '',
  deliberate,
});
const outage = factsOf([call('amf', 'refused', 'ausf')]);
const alarmsAt = (facts, seconds, ...statements) =>
  withLive(facts, statements, EPOCH + seconds)
    .evidence.filter(({ source, alarm }) => source === 'live' && alarm)
    .map(({ about }) => about);

it('lets what is wrong now explain old files only where they complain of the same element', () => {
  expect(alarmsAt(outage, 200, stopped('ausf'), stopped('pcf'))).toEqual(['ausf', 'pcf']);
  expect(alarmsAt(outage, 9000, stopped('ausf'), stopped('pcf'))).toEqual(['ausf']);
});

it('raises nothing for what may be so on purpose, unless the files complain of it', () => {
  expect(alarmsAt(outage, 200, stopped('ausf', true), stopped('pcf', true))).toEqual(['ausf']);
});

it('makes an incident of quiet files, and replaces what the target said before', () => {
  expect(withLive(factsOf([]), [stopped('pcf')], EPOCH).verdict).toBe('incident');
  expect(alarmsAt(withLive(outage, [stopped('pcf')], EPOCH), 200, stopped('udm'))).toEqual(['udm']);
});

it('takes a policy to concern each end of the calls that it blocks', () => {
  const blocks = (...peers) => ({ ...stopped(), what: { signal: 'policy-blocks', about: peers[0], path: '', peers } });
  expect(alarmsAt(outage, 9000, blocks('udm', 'ausf'), blocks('smf', 'upf'))).toEqual(['udm']);
});
