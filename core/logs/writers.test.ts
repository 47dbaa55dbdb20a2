import { expect, it } from 'vitest';
import { elementNamed } from './writers';

it.each([
  ['amf.log.1', 'amf'],
  ['open5gs-smfd', 'smf'],
  ['mongodb.log', 'mongodb'],
  ['mongodb_library.log', undefined],
  ['amf-and-smf.log', undefined],
])('finds the element in %s', (name, element) => {
  expect(elementNamed(name)).toBe(element);
});
