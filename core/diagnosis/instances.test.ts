import { expect, it } from 'vitest';
import { distinctAddresses, planeOf } from './instances';

it("tells a log's plane from the port, or from who is at either end", () => {
  const lines = [
    { about: 'upf' },
    { port: 8805 },
    { port: 38_412 },
    { reporter: 'gnb' },
    { port: 7777 },
    { about: 'upf', plane: 'sbi' },
  ];
  expect(lines.map(planeOf)).toEqual(['n4', 'n4', 'n2', 'n2', 'sbi', 'sbi']);
});

it('takes two addresses for two instances only on one plane and of one IP version', () => {
  const one = [
    { address: '10.0.0.4' },
    { address: '10.4.0.4', plane: 'n4' },
    { address: 'fd00::4' },
    { address: 'smf' },
    { address: 'smf.core' },
    {},
  ];
  expect([distinctAddresses(one), distinctAddresses([...one, { address: '10.0.0.44' }])]).toEqual([
    [],
    ['10.0.0.4', '10.0.0.44'],
  ]);
});
