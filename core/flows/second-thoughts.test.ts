// What looks like an outcome, until the packets around it say otherwise.
import { expect, it } from 'vitest';
import { imsi } from '../../e2e/support/scenario';
import { ADDRESSES, proceduresIn, Wire } from '../../e2e/support/wire';
import { MM } from '../protocols/nas/names';
import { PFCP } from '../protocols/pfcp/names';

it.each([
  [[6], false, 'completed'],
  [[6, 12, 18, 24], false, 'unanswered ue'],
  [[6, 12], true, 'completed'],
])('follows a Registration accept that is sent again at %j s, and completed: %s', (times, isCompleted, outcome) => {
  const wire = new Wire();
  const ue = wire.ue().registers(1);
  for (const time of times) ue.at(time).down(MM.registrationAccept);
  if (isCompleted) ue.up(MM.registrationComplete);
  expect(proceduresIn(wire.until(30))).toEqual([`1 registration ${outcome}`]);
});

it.each([
  ['has answered', 'host', (request) => request.answer(), []],
  ['owes an answer', 'host', () => {}, ['undelivered']],
  ['has answered, and has closed its port since', 'port', (request) => request.answer(), ['refused']],
])('weighs an ICMP error about a UPF that %s', (_, reason, then, failures) => {
  const wire = new Wire();
  wire.pfcp(PFCP.heartbeatRequest).answer();
  then(wire.at(10).pfcp(PFCP.heartbeatRequest));
  const [client, server] = [ADDRESSES.smf, ADDRESSES.upf].map((address) => ({ address, port: 8805 }));
  const at = wire.at(13).frame();
  wire.listener.connectFailed({ plane: 'n4', client, server, attempt: at, refusal: at, reason });
  expect(Array.from(wire.flows().failedCalls.values(), ({ failure }) => failure)).toEqual(failures);
});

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
