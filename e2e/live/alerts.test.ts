// The MCP server is real, and the IOS XR router behind it is not.
import { mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { seeThrough } from '../../core/alerts/alert-work';
import { acceptText } from '../../core/alerts/alerts';
import { close } from '../../core/decisions/closing';
import { approve, reject } from '../../core/decisions/gate';
import { choose } from '../../core/decisions/revision';
import { CaseFile } from '../../core/incident/case-file';
import { viewOf } from '../../core/incident/view';
import { drop, followUp } from '../../core/intake';
import { exportIncident } from '../../core/sharing/export';
import { replay } from '../../core/sharing/replay';
import { addRadkitRouter, splunk } from '../support/alerts';
import { deskWithLab, testDesk } from '../support/desk';
import { says, scriptedModel } from '../support/model';
import { saved } from '../support/packets';
import { scratch } from '../support/scratch';

const BATCH = ['configure terminal', 'router bgp 65001', ' neighbor 192.0.2.2', '  no shutdown', 'commit', 'end'];
const posted = (desk, body) => acceptText(desk, JSON.stringify(body))[0];
const investigated = async (desk, body) => {
  const file = CaseFile.open(desk, posted(desk, body).incident_id);
  await seeThrough(file);
  return viewOf(file);
};
const changes = (router) => router.calls().filter(([first]) => !first.startsWith('show '));
const page = (desk, name, fields) => {
  mkdirSync(join(desk.home, 'runbooks/knowledge'), { recursive: true });
  saved(join(desk.home, 'runbooks/knowledge'), name, `---\n${fields}\n---\nText.\n`);
};

it.each(['exec_command', 'exec_cli_commands_in_device'])(
  "repairs through RADKit's %s, in one batch, and replays masked",
  async (tool) => {
    const desk = testDesk();
    const router = addRadkitRouter(desk, tool);
    const incident = await investigated(desk, splunk());
    const { incident_id: id } = incident;
    expect(incident).toMatchObject({
      status: 'pending',
      notes: [],
      root_cause: {
        nf: 'xr-1',
        confidence: 'high',
        citations: expect.arrayContaining([
          { command: 'show bgp vrf default neighbors 192.0.2.2', text: '  BGP state = Idle (Admin)' },
        ]),
      },
      proposal: {
        action: 'config_cli',
        commands: BATCH,
        diff: { lines: [' router bgp 65001', '  neighbor 192.0.2.2', '-  shutdown'] },
      },
    });
    await expect(choose(desk, id, { action: 'observe_only', args: {} })).rejects.toThrow('follows a workflow');
    expect(changes(router)).toEqual([]);
    expect((await approve(desk, id, { execute: true })).incident.status).toBe('recovered');
    expect([changes(router), close(desk, id, 'resolved').incident.status]).toEqual([[BATCH], 'closed']);
    expect(readFileSync(incident.record_path, 'utf8')).toMatch(/Severity: SEV-2.*Pages read.*lost-bgp-sessions\.md/s);

    const path = join(scratch(), 'router.dispatch');
    await exportIncident(desk, id, path, true);
    expect(replay(path)).toMatchObject({
      reproduced: true,
      incident: { workflow: { progress: { ending: { outcome: 'recovered' } } } },
    });
    expect(JSON.stringify(replay(path))).not.toContain('0822455D0A16');
  },
);

it('folds a repeat into an open incident, and links a later one', async () => {
  const desk = testDesk();
  addRadkitRouter(desk);
  const { incident_id: id } = await investigated(desk, splunk());
  expect([
    posted(desk, splunk({ _time: '2' })),
    posted(desk, splunk({ neighbor_ip: '192.0.2.6' })).folded,
  ]).toMatchObject([{ incident_id: id, folded: true }, false]);
  expect(reject(desk, id).status).toBe('escalated');
  expect(await investigated(desk, splunk())).toMatchObject({ status: 'pending', follows: id });
});

it('does not send a batch to a router that was mended in the meantime, without a fresh approval', async () => {
  const desk = testDesk();
  const router = addRadkitRouter(desk);
  const { incident_id: id } = await investigated(desk, splunk());
  rmSync(join(router.folder, 'shutdown'));
  await expect(approve(desk, id, { execute: true })).rejects.toThrow(/running configuration of xr-1 has changed/);
  expect([changes(router), reject(desk, id).status]).toEqual([[], 'escalated']);
});

describe('escalates with the reason, and sends the router nothing,', () => {
  it.each([
    ['an unknown alert', { alert_def_id: 'AD999999' }, /no workflow for the alert AD999999/],
    ['an unknown device', { device_name: null, system: 'xr-9' }, /xr-9 is an unknown device/],
    ['a missing variable', { neighbor_ip: undefined }, /lacks neighbor_ip/],
    ...['192.0.2.2\nreload', '192.0.2.2 | file disk0:x', '192.0.2.2; reload', 'all', ['192.0.2.2', '192.0.2.6']].map(
      (neighbor_ip) => [`the address ${JSON.stringify(neighbor_ip)}`, { neighbor_ip }, /was not sent to the router/],
    ),
    ['a second command in the VRF', { vrf_name: 'default\nclear bgp *' }, /was not sent to the router/],
    [
      'pages that contradict each other',
      {},
      /contradicts itself on the severity/,
      ['tags: [AD000002]\nseverity: SEV-1', 'tags: AD000002\nseverity: SEV-4'],
    ],
    ['a knowledge base with nothing on it', {}, /has no page on AD000002/, ['tags: [other]']],
  ])('for %s', async (_, fields, reason, pages = []) => {
    const desk = testDesk();
    const router = addRadkitRouter(desk);
    for (const [at, text] of pages.entries()) page(desk, `${at}.md`, text);
    const incident = await investigated(desk, splunk(fields));
    expect(incident.notes).toEqual([]);
    expect([incident.status, incident.proposal, router.calls(), incident.root_cause.summary]).toEqual([
      'escalated',
      null,
      [],
      expect.stringMatching(reason),
    ]);
  });
});

it('follows an unknown device up once it has been added', async () => {
  const desk = testDesk();
  const { incident_id: id } = await investigated(desk, splunk());
  addRadkitRouter(desk);
  expect(await followUp(desk, id, 'manual')).toMatchObject({ status: 'pending', target: 'xr-1', follows: id });
});

it('follows links in the knowledge base as far as the depth says', async () => {
  const pages = { a: 'tags: [default]\nrelated: [[b]]', b: 'related: ["[[c]]"]', c: 'title: Far' };
  // On one desk, the later alerts would fold into the first.
  const read = async (kb_query_mode) => {
    const desk = testDesk();
    for (const [name, fields] of Object.entries(pages)) page(desk, `${name}.md`, fields);
    const { workflow } = await investigated(desk, splunk({}, { kb_query_mode }));
    return workflow.context.pages.map(({ path }) => path).join();
  };
  expect([await read('quick'), await read('standard'), await read('Deep')]).toEqual([
    'a.md',
    'a.md,b.md',
    'a.md,b.md,c.md',
  ]);
});

it('fires a signature on a dropped log, unless a later line clears it', async () => {
  const desk = testDesk();
  addRadkitRouter(desk);
  const line = (rest) =>
    `Jan  1 02:00:00 xr-1 RP/0/RP0/CPU0:Jan  1 02:00:00.1 UTC: bgp[1090]: %ROUTING-BGP-5-ADJCHANGE : neighbor 192.0.2.2 ${rest} (VRF: default) (AS: 65002)\n`;
  const dropped = (text) => drop(desk, { paths: [saved(scratch(), 'syslog', text)] });
  const { incident } = await dropped(line('Up') + line('Down - Admin. shutdown'));
  expect(incident).toMatchObject({
    proposal: { commands: BATCH },
    root_cause: { citations: expect.arrayContaining([expect.objectContaining({ file: 'syslog', line: 2 })]) },
  });
  expect(await dropped(line('Down - Admin. shutdown'))).toMatchObject({ reopened: true });
  expect(await dropped(line('Down - Admin. shutdown') + line('Up'))).toMatchObject({
    incident: null,
    notes: expect.arrayContaining([expect.stringContaining('a later line clears it')]),
  });
});

it('starts a core triage for an alert about a core target', async () => {
  const { desk, network } = deskWithLab();
  network.program('docker', `case "$*" in *json) echo '{"Service":"upf","State":"exited","ExitCode":137}' ;; esac`);
  expect(await investigated(desk, splunk({ alert_def_id: 'sessions-low', device_name: 'LAB' }))).toMatchObject({
    status: 'pending',
    target: 'lab',
    proposal: { action: 'restart_nf', args: { nf: 'upf' } },
  });
});

it('lets a model add read-only diagnostics in hybrid mode, and asks none in strict mode', async () => {
  const advice = {
    explanation: 'The process is restarting.',
    commands: ['show bgp process', 'clear bgp *', 'show run | file x'],
    retry: true,
  };
  const real = testDesk();
  const router = addRadkitRouter(real);
  const odd = saved(router.folder, 'odd-output', 'BGP is not ready');
  const model = await scriptedModel(() => {
    rmSync(odd);
    return says(advice);
  });
  const desk = model.on(real);
  const strict = await investigated(desk, splunk());
  expect([strict.status, model.asked]).toEqual(['escalated', []]);
  close(desk, strict.incident_id, 'unresolved', 'The router was not ready.');
  const { status, workflow } = await investigated(desk, splunk({}, { mode: 'hybrid-reasoning' }));
  expect([status, changes(router)]).toEqual(['pending', []]);
  expect(workflow.progress.path[0].deviations).toEqual(
    [/is restarting/, /had “show bgp process” run/, /clear bgp.*was not run/, /file x.*was not run/, /repeated/].map(
      (text) => expect.stringMatching(text),
    ),
  );
  expect(router.calls().flat()).not.toContain('show run | file x');
});
