// Against a loopback server that makes the exchange as Webex is known to. Webex itself is untried.
import { expect, it, onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { listIncidents } from '../../core/incident/queue';
import { addRadkitRouter, reaches, serve, splunk } from '../support/alerts';
import { cliAt } from '../support/cli';
import { incidentFrom, testDesk } from '../support/desk';
import { truthOf } from '../support/recordings';
import { loopback } from '../support/server';
import { eventually } from '../support/services';

async function room() {
  const [messages, frames, clicks, state] = [[], [], [], { isDown: false, devices: [] }];
  const { url, server } = await loopback(({ method, path, headers, text }) => {
    if (state.isDown || headers.authorization !== 'Bearer bot-token') return { status: state.isDown ? 503 : 401 };
    const [, area, ...rest] = path.split('/');
    if (area.startsWith('catalog')) return { json: { serviceLinks: { wdm: `${url}/wdm` } } };
    if (area === 'wdm' && method === 'POST')
      state.devices.push({ ...JSON.parse(text), webSocketUrl: url.replace('http', 'ws') });
    if (area === 'wdm') return { json: method === 'POST' ? state.devices.at(-1) : { devices: state.devices } };
    if (area === 'conversation') return { json: { id: `resolved-${rest.at(-1)}` } };
    if (rest[0] === 'people') return { json: { emails: [`${rest[1]}@example.invalid`] } };
    return {
      json:
        rest[0] === 'messages'
          ? { id: `${messages.push(JSON.parse(text))}` }
          : clicks[rest.at(-1).replace('resolved-', '')],
    };
  });
  const sockets = new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (data) => frames.push(JSON.parse(data))),
  );
  const hangUp = () => {
    for (const socket of sockets.clients) socket.terminate();
  };
  onTestFinished(hangUp);
  const said = (words, from = 0) =>
    eventually(() => messages.slice(from).find(({ markdown }) => markdown.includes(words)), 30);
  return {
    env: {
      WEBEX_BOT_TOKEN: 'bot-token',
      WEBEX_ROOM_ID: 'noc',
      WEBEX_APPROVERS: 'Lead@example.invalid',
      WEBEX_API_URL: `${url}/v1`,
      WEBEX_U2C_URL: `${url}/catalog`,
    },
    ...{ messages, frames, state, hangUp, said },
    card: async (id) => (await said(`Approval needed** (${id})`)).attachments[0].content,
    async click(personId, inputs, answer) {
      const [from, id] = [messages.length, clicks.push({ personId, roomId: 'noc', inputs }) - 1];
      const activity = {
        id: `${id}`,
        verb: 'cardAction',
        target: { id: 'c', url: `${url}/conversation/conversations/c` },
      };
      (await eventually(() => [...sockets.clients][0])).send(
        Buffer.from(JSON.stringify({ data: { eventType: 'conversation.activity', activity } })),
      );
      await said(answer, from);
    },
  };
}

it("takes only an approver's click on the right hash, once, across a lost connection", async () => {
  const [desk, webex] = [testDesk(), await room()];
  const router = addRadkitRouter(desk);
  const { incident_id: id } = await (await (await serve(desk.home, webex.env)).post(splunk())).json();
  const card = await webex.card(id);
  const [{ data: yes }, { data: no }] = card.actions;
  const { proposal } = await reaches(desk, id, 'pending');
  expect([card.version, yes]).toEqual([
    '1.3',
    {
      callback_keyword: 'fault_approval',
      alert_def_id: 'AD000002',
      decision: 'APPROVED',
      incident_id: id,
      proposal_hash: proposal.hash,
    },
  ]);
  expect(JSON.stringify(card.body)).toContain(proposal.commands.join('\\n'));

  await webex.click('intern', yes, 'not from an approver');
  await webex.click('lead', { ...yes, proposal_hash: 'f'.repeat(64) }, 'has been replaced');
  expect(router.calls().flat()).not.toContain('commit');
  webex.hangUp();
  await eventually(() => webex.frames.filter(({ type }) => type === 'authorization').length === 2);
  await webex.click('lead', yes, 'Accepted');
  await webex.click('lead', no, 'already decided');
  expect((await reaches(desk, id, 'recovered')).journal.find(({ kind }) => kind === 'approved').actor).toBe(
    'Lead@example.invalid (Webex)',
  );
  for (const words of ['Fault received', 'Step 1', 'ended as recovered']) await webex.said(words);
  expect([router.calls().filter((batch) => batch.includes('commit')).length, webex.state.devices.length]).toEqual([
    1, 1,
  ]);
  expect(webex.frames).toContainEqual({ type: 'ack', messageId: 'resolved-2' });
  expect(webex.messages.filter(({ attachments }) => attachments)).toHaveLength(1);
});

it("masks a core incident, waits while Webex is down, and yields to the command line's decision", async () => {
  const [desk, webex] = [testDesk(), await room()];
  await serve(desk.home, webex.env);
  await eventually(() => webex.frames.length > 0);
  webex.state.isDown = true;
  const [first, second] = [await incidentFrom(desk, 'auth_failure'), await incidentFrom(desk, 'registration_reject')];
  await new Promise((resolve) => setTimeout(resolve, 1000));
  expect([webex.messages, listIncidents(desk).map(({ status }) => status)]).toEqual([[], ['pending', 'pending']]);
  webex.state.isDown = false;

  const cards = [await webex.card(first.incident_id), await webex.card(second.incident_id)];
  await cliAt(desk.home)('reject', first.incident_id);
  await webex.click('lead', cards[0].actions[0].data, 'already decided');
  await webex.click('lead', cards[1].actions[1].data, 'Accepted: denied');
  expect(listIncidents(desk).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  const secrets = [
    ...['auth_failure', 'registration_reject'].flatMap((name) =>
      truthOf(name).affected_supis.map((supi) => supi.slice(-10)),
    ),
    first.proposal.hash,
  ];
  expect(secrets.filter((secret) => JSON.stringify(webex.messages).includes(secret))).toEqual([]);
});
