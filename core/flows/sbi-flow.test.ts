import { describe, expect, it } from 'vitest';
import { EPOCH, http, imsi } from '../../e2e/support/scenario';
import { proceduresIn, Wire } from '../../e2e/support/wire';

const [AMF, SMF, AUSF, UDM, NRF, SCP] = ['5', '4', '11', '12', '10', '200'].map((last) => `10.0.0.${last}`);
const amData = (who) => `GET /nudm-sdm/v2/${imsi(who)}/am-data`;
const throughScp = { targetApiRoot: `http://${UDM}:7777` };
const callsIn = (wire) =>
  Array.from(wire.flows().failedCalls.values(), ({ caller, failure, callee }) => `${caller} ${failure} ${callee}`);

it.each([
  ['reset', false, 0, ['amf refused udm']],
  ['closed', false, 0, ['amf refused udm']],
  ['cancelled', true, 0, ['amf undelivered udm']],
  ['cancelled', false, 2, ['amf unanswered udm']],
  ['cancelled', false, 0.5, []],
  ['pending', false, 6, ['amf unanswered udm']],
  ['pending', false, 4, []],
  ['unseen', false, 60, []],
])('judges a request that is %s (undelivered: %s) after %s s', (reason, undelivered, seconds, calls) => {
  const wire = new Wire();
  const request = wire.sbi(AMF, UDM, amData(1));
  wire.until(seconds);
  request.abort(reason, undelivered);
  expect(callsIn(wire)).toEqual(calls);
});

it('needs more than one waiting request for a silence, in a capture that drops packets', () => {
  const wire = new Wire();
  wire.sbi(AMF, AUSF, 'POST /nausf-auth/v1/ue-authentications').abort('unseen');
  wire.sbi(AMF, UDM, amData(1)).abort('pending');
  expect(callsIn(wire.until(10))).toEqual([]);
  wire.sbi(AMF, UDM, amData(2)).abort('pending');
  expect(callsIn(wire.until(20))).toHaveLength(2);
  wire.sbi(AMF, UDM, amData(3)).answer(200);
  expect(callsIn(wire)).toEqual([]);
});

it('reads a lost status from the ProblemDetails', () => {
  const wire = new Wire();
  wire.sbi(AMF, UDM, amData(1)).answer(undefined, { json: { status: 404, title: 'No record' } });
  wire.sbi(AMF, UDM, amData(2)).answer(undefined, { json: {} });
  expect([...wire.flows().failedCalls.values()]).toMatchObject([
    { failure: 'error', cause: http(404), detail: 'No record' },
  ]);
});

it('knows whose a created resource is, until it is released', () => {
  const wire = new Wire();
  const path = '/nsmf-pdusession/v1/sm-contexts';
  wire
    .sbi(AMF, SMF, `POST ${path}`, { json: { supi: imsi(1) } })
    .answer(201, { location: `http://${SMF}:7777${path}/9` });
  for (const [step, status] of [
    ['modify', 500],
    ['release', 204],
    ['modify', 404],
  ])
    wire.sbi(AMF, SMF, `POST ${path}/9/${step}`).answer(status);
  const { failedCalls, subscribers } = wire.flows();
  expect(Array.from(failedCalls.values(), ({ subscriber }) => subscribers.nameOf(subscriber))).toEqual([
    imsi(1),
    undefined,
  ]);
});

it('takes an empty search result for an NF that is not found', () => {
  const wire = new Wire();
  const search = () =>
    wire.sbi(AMF, NRF, 'GET /nnrf-disc/v1/nf-instances?target-nf-type=SMF&requester-nf-type=AMF&dnn=IoT');
  search().answer(200, { json: { nfInstances: [] } });
  search().answer(404);
  search().answer(200, { json: { nfInstances: [{}] } });
  search().answer(500);
  expect(callsIn(wire)).toEqual(['amf not-discovered smf', 'amf not-discovered smf', 'amf error nrf']);
  expect(wire.flows().failedCalls.at(0).dnn).toBe('iot');
});

describe('a call through an SCP', () => {
  it('is one call, to the NF that failed it', () => {
    const wire = new Wire();
    const outer = wire.sbi(AMF, SCP, amData(1), throughScp);
    wire.sbi(SCP, UDM, amData(1)).answer(500);
    outer.answer(500);
    expect([...wire.flows().failedCalls.values()]).toMatchObject([
      { caller: 'amf', callee: 'udm', server: { address: UDM }, request: { frame: 2 }, via: { frame: 1 } },
    ]);
  });

  it.each([
    ["another subscriber's", 2, 0],
    ['too late to be the same', 1, 6],
  ])('is not folded with one that is %s', (_, who, at) => {
    const wire = new Wire();
    const outer = wire.sbi(AMF, SCP, amData(1), throughScp);
    wire
      .at(at + 0.1)
      .sbi(SCP, UDM, amData(who))
      .answer(500);
    outer.answer(500);
    expect(callsIn(wire)).toEqual(['amf error udm', 'amf error udm']);
  });

  it("is the SCP's own failure only if that answers nothing later", () => {
    const wire = new Wire();
    wire.sbi(AMF, SCP, amData(1), throughScp).abort('pending');
    expect(callsIn(wire.until(10))).toEqual(['amf unanswered scp']);
    wire.sbi(AMF, SCP, amData(2), throughScp).answer(200);
    expect(callsIn(wire)).toEqual(['amf unanswered udm']);
  });

  it('makes one session, which the SCP did not serve', () => {
    const wire = new Wire();
    const [create, json] = [
      'POST /nsmf-pdusession/v1/sm-contexts',
      { supi: imsi(1), pduSessionId: 1, dnn: 'Internet', sNssai: { sst: 1, sd: '00000a' } },
    ];
    wire.sbi(AMF, SCP, create, { json, discoveryTarget: 'SMF' });
    wire.sbi(SCP, SMF, create, { json }).answer(201);
    wire
      .sbi(SMF, AMF, `POST /namf-comm/v1/ue-contexts/${imsi(1)}/n1-n2-messages`, { json: { pduSessionId: 1 } })
      .answer(200);
    const { procedures, instances } = wire.flows();
    expect([...procedures.each()]).toMatchObject([
      { outcome: 'completed', dnn: 'internet', slice: { sst: 1, sd: 10 } },
    ]);
    expect(instances.serving(procedures.book.at(1).servers.parties).map(({ nf }) => nf)).toEqual(['smf', 'amf']);
  });
});

it('takes a refused connection for a call only on a port of the core', () => {
  const wire = new Wire();
  wire.sbi(AMF, UDM, amData(1), { userAgent: 'AMF' }).answer(200);
  for (const [port, isRefused] of [
    [7777, true],
    [7777, false],
    [22, true],
  ])
    wire.listener.connectFailed({
      plane: 'sbi',
      client: { address: AMF, port: 1 },
      server: { address: UDM, port },
      attempt: wire.frame(),
      refusal: isRefused ? wire.frame() : undefined,
    });
  expect(callsIn(wire).map((each) => each.replace(/^\w+ /, ''))).toEqual(['refused udm', 'undelivered udm']);
});

describe('a registration that only SBI shows', () => {
  const begins = (wire) =>
    wire.sbi(AMF, AUSF, 'POST /nausf-auth/v1/ue-authentications', { json: { supiOrSuci: imsi(1) } });
  const confirms = (wire) =>
    wire.sbi(AMF, AUSF, `PUT /nausf-auth/v1/ue-authentications/${imsi(1)}/5g-aka-confirmation`);
  const enrols = (wire) => wire.sbi(AMF, UDM, `PUT /nudm-uecm/v1/${imsi(1)}/registrations/amf-3gpp-access`);

  it.each([
    [['completed'], (wire) => enrols(wire).answer(201)],
    [['rejected udm HTTP 403'], (wire) => enrols(wire).answer(403)],
    [['unanswered udm'], (wire) => enrols(wire).abort('reset')],
    [['rejected ausf'], (wire) => confirms(wire).answer(200, { json: { authResult: 'AUTHENTICATION_FAILURE' } })],
    [['open'], (wire) => wire.sbi(AMF, UDM, amData(1)).answer(404)],
    [['open'], (wire) => begins(wire.at(11))],
    [['hidden', 'open'], (wire) => begins(wire.at(20))],
  ])('ends as %j', (outcomes, steps) => {
    const wire = new Wire();
    begins(wire).answer(201);
    steps(wire);
    expect(proceduresIn(wire)).toEqual(outcomes.map((each) => `1 registration ${each}`));
  });
});

it("keeps each subscriber's latest slices and DNNs", () => {
  const wire = new Wire();
  wire.sbi(AMF, UDM, amData(1)).answer(200, { json: { nssai: { defaultSingleNssais: [{ sst: 9 }] } } });
  wire
    .sbi(AMF, UDM, amData(1))
    .answer(200, { json: { nssai: { defaultSingleNssais: [{ sst: 1 }], singleNssais: [{ sst: 2, sd: '000000' }] } } });
  const subscribedSnssaiInfos = { 1: { dnnInfos: [{ dnn: 'Internet' }] }, '02000000': { dnnInfos: [{ dnn: 'iot' }] } };
  wire.sbi(AMF, UDM, `GET /nudm-sdm/v2/${imsi(1)}/smf-select-data`).answer(200, { json: { subscribedSnssaiInfos } });
  const [[, { slices, dnns }]] = wire.flows().subscriptions.all();
  expect(slices.map((slice) => [slice, dnns.get(slice)])).toEqual([
    [{ sst: 1 }, ['internet']],
    [{ sst: 2, sd: 0 }, ['iot']],
  ]);
});

it('gives the failed calls in the order in which they were made', () => {
  const wire = new Wire();
  const requests = [1, 2, 3].map((who) => wire.sbi(AMF, UDM, amData(who)));
  for (const at of [2, 0, 1]) requests[at].answer(500);
  expect(Array.from(wire.flows().failedCalls.values(), ({ request }) => request.frame)).toEqual([1, 2, 3]);
});

it.each([
  ['sbi', 7777, undefined, 'undefined refused undefined'],
  ['sbi', 7777, 'host', 'undefined undelivered undefined'],
  ['n2', 38_412, 'protocol', 'gnb refused amf'],
  ['n4', 8805, 'port', 'undefined refused undefined'],
])('takes a failed connection on %s to a stranger at port %i (%s) for a call', (plane, port, reason, failure) => {
  const wire = new Wire();
  wire.sbi(AMF, UDM, amData(1)).answer(200);
  const [client, server] = [
    { address: '10.0.9.1', port: 1 },
    { address: '10.0.9.2', port },
  ];
  wire.listener.connectFailed({ plane, client, server, attempt: wire.frame(), refusal: wire.frame(), reason });
  expect(callsIn(wire)).toEqual([failure]);
});

it('sees each end alive when it speaks', () => {
  const wire = new Wire();
  const request = wire.sbi(AMF, UDM, amData(1));
  wire.at(2);
  request.answer(200);
  expect(Object.fromEntries(wire.flows().instances.all.map(({ nf, alive }) => [nf, alive.end - EPOCH]))).toEqual({
    amf: 0,
    udm: 2,
  });
});

it('keeps the reason for an error that names a location', () => {
  const wire = new Wire();
  wire.sbi(AMF, UDM, amData(1)).answer(403, { location: '/elsewhere', json: { status: 403, title: 'Barred' } });
  expect(wire.flows().failedCalls.at(0).detail).toBe('Barred');
});

it('marks the calls that no procedure waits on, and reads the slice that is asked for', () => {
  const wire = new Wire();
  const query = `?snssais=${encodeURIComponent('[{"sst":2,"sd":"0000ff"}]')}`;
  for (const request of [
    amData(1) + query,
    `DELETE /nudm-uecm/v1/${imsi(1)}/registrations/1`,
    `POST /nudm-sdm/v2/${imsi(1)}/sdm-subscriptions`,
  ])
    wire.sbi(AMF, UDM, request).answer(500);
  expect(Array.from(wire.flows().failedCalls.values(), ({ incidental, slice }) => [incidental, slice])).toEqual([
    [false, { sst: 2, sd: 255 }],
    [true, undefined],
    [true, undefined],
  ]);
});

it('notes how far a registration got on SBI, and that a session with no accept went unanswered', () => {
  const wire = new Wire();
  wire.sbi(AMF, AUSF, 'POST /nausf-auth/v1/ue-authentications', { json: { supiOrSuci: imsi(1) } }).answer(201);
  wire.sbi(AMF, UDM, `PUT /nudm-uecm/v1/${imsi(1)}/registrations/amf-3gpp-access`).answer(403);
  wire.sbi(AMF, SMF, 'POST /nsmf-pdusession/v1/sm-contexts', { json: { supi: imsi(2) } }).answer(201);
  expect([...wire.until(30).flows().procedures.each()]).toMatchObject([
    { stage: 'subscription' },
    { outcome: 'unanswered', turn: 'smf' },
  ]);
});
