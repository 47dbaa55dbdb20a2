import { expect, it } from 'vitest';
import { imsi } from '../../../e2e/support/scenario';
import { ADDRESSES, Wire } from '../../../e2e/support/wire';

it.each([
  [1, []],
  [2, ['amf']],
])(
  'takes an AMF for silent unless it passed the request on, and was refused for subscriber %d',
  async (who, silent) => {
    const wire = new Wire();
    wire.ue().registers(1).at(4).asksForSession();
    const parts = { userAgent: 'AMF', json: { supi: imsi(who) } };
    wire.sbi(ADDRESSES.amf, ADDRESSES.smf, 'POST /nsmf-pdusession/v1/sm-contexts', parts).answer(403);
    const { evidence } = await wire.until(30).facts();
    expect(evidence.filter(({ signal }) => signal === 'unanswered').map(({ about }) => about)).toEqual(silent);
  },
);
