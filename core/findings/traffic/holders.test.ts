import { expect, it } from 'vitest';
import { ONE } from '../../../e2e/support/conversations';
import { saved } from '../../../e2e/support/packets';
import { imsi } from '../../../e2e/support/scenario';
import { scratch } from '../../../e2e/support/scratch';
import { holdersIn } from './holders';

const given = (who, address) => `[smf] INFO: UE SUPI[${imsi(who)}] DNN[internet] IPv4[${address}] IPv6[]`;

it.each([
  ['one subscriber', [given(1, ONE)], imsi(1)],
  ['the same twice', [given(1, ONE), given(1, ONE)], imsi(1)],
  ['two', [given(1, ONE), given(2, ONE)], undefined],
  ['two, and the first again', [given(1, ONE), given(2, ONE), given(1, ONE)], undefined],
  ['one, and nobody', [given(1, ONE), `[upf] INFO: UE IPv4[${ONE}]`], imsi(1)],
  ['one, and a concealed identity', [given(1, ONE), `[suci-0-999-70-0-1-1-${'ab'.repeat(45)}] IPv4[${ONE}]`], imsi(1)],
  ['nobody, and a longer address with one', [given(1, `${ONE}1`)], undefined],
])('finds the holder of an address that a log names with %s', (_, lines, holder) => {
  const log = { name: 'smf.log', path: saved(scratch(), 'smf.log', lines.join('\n')) };
  const holders = holdersIn([log], new Set([ONE]));
  expect([...holders].filter(([, supi]) => supi)).toEqual(holder ? [[ONE, holder]] : []);
});
