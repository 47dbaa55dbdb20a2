import * as fc from 'fast-check';
import { expect, it } from 'vitest';
import { StreamMap } from './stream-map';

it('holds what a Map would, in the same order', () => {
  const steps = fc.array(fc.tuple(fc.constantFrom('set', 'delete'), fc.nat(3)), { maxLength: 30, size: 'max' });
  const property = fc.property(steps, (all) => {
    const maps = [new StreamMap(), new Map()];
    for (const [at, [verb, stream]] of all.entries()) {
      const [own, expected] = maps.map((map) => {
        map[verb](stream, at);
        return [map.size, [...map.keys()], [...map.values()], [0, 1, 2, 3].map((each) => map.get(each))];
      });
      expect(own).toEqual(expected);
    }
  });
  fc.assert(property, { seed: 13 });
});
