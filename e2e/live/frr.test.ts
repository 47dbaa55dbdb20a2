// Two real FRR routers, in network namespaces of the test's own, behind a real sshd.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { addTarget, checkTarget } from '../../core/incident/targets';
import { drop } from '../../core/intake';
import { reaches, serve, splunk } from '../support/alerts';
import { cliAt } from '../support/cli';
import { testDesk } from '../support/desk';
import { saved } from '../support/packets';
import { scratch } from '../support/scratch';
import { eventually, Services } from '../support/services';
import { startSshd } from '../support/sshd';

async function peering() {
  const [folder, services, desk, tag] = [scratch(), new Services(), testDesk(), randomUUID().slice(0, 8)];
  const ip = (line) => execFileSync('ip', line.split(' '));
  const spaces = [1, 2].map((side) => `dispatch-${tag}-${side}`);
  for (const space of spaces) ip(`netns add ${space}`);
  onTestFinished(async () => {
    await services.stop();
    for (const space of spaces) ip(`netns delete ${space}`);
  });
  ip(`link add wire netns ${spaces[0]} type veth peer name wire netns ${spaces[1]}`);
  const [own, peer] = [1, 2].map((side) => {
    const [space, home, other] = [spaces[side - 1], join(folder, `${side}`), 3 - side];
    mkdirSync(home);
    ip(`-n ${space} address add 192.0.2.${side}/24 dev wire`);
    ip(`-n ${space} link set wire up`);
    const config = [
      `log file ${home}/bgpd.log informational`,
      `router bgp 6500${side}`,
      ...[
        `bgp router-id 192.0.2.${side}`,
        'bgp log-neighbor-changes',
        'no bgp ebgp-requires-policy',
        'no bgp network import-check',
      ],
      ...[`remote-as 6500${other}`, 'timers connect 1'].map((rest) => `neighbor 192.0.2.${other} ${rest}`),
    ];
    services.start('ip', [
      'netns',
      'exec',
      space,
      '/usr/lib/frr/bgpd',
      '-Z',
      '-S',
      '-P',
      '0',
      '-f',
      saved(home, 'conf', `${config.join('\n')}\n`),
      '-i',
      join(home, 'pid'),
      '--vty_socket',
      home,
    ]);
    const vtysh = (...lines) =>
      execFileSync('vtysh', ['--vty_socket', home, ...lines.flatMap((line) => ['-c', line])], {
        encoding: 'utf8',
        stdio: 'pipe',
      });
    return {
      home,
      vtysh,
      configure: (...lines) => vtysh('configure terminal', `router bgp 6500${side}`, ...lines, 'end'),
    };
  });
  const state = () => /BGP state = (\w+)/.exec(own.vtysh('show bgp neighbors 192.0.2.2'))[1];
  addTarget(desk, {
    name: 'edge-1',
    kind: 'ssh',
    platform: 'frr',
    host: 'box',
    sshConfig: await startSshd(services, folder),
    vtysh: `vtysh --vty_socket ${own.home}`,
  });
  await eventually(() => state() === 'Established');
  const raise = async (relay, alert_def_id) => {
    const response = await relay.post(splunk({ device_name: 'edge-1', alert_def_id }));
    const answer = await response.json();
    expect([response.status, answer.alert_def_id]).toEqual([202, alert_def_id]);
    return reaches(desk, answer.incident_id, 'pending');
  };
  return { desk, own, peer, state, raise, dispatch: cliAt(desk.home) };
}

it('leaves a shut neighbour untouched when denied, and brings it back when approved', async () => {
  const { desk, own, state, raise, dispatch } = await peering();
  expect(await checkTarget(desk, 'edge-1')).toEqual(['edge-1']);
  own.configure('neighbor 192.0.2.2 shutdown');
  const [relay, before] = [await serve(desk.home), own.vtysh('show running-config')];
  const denied = await raise(relay, 'AD000002');
  expect(denied.proposal).toMatchObject({
    commands: ['configure terminal', 'router bgp 65001', ' no neighbor 192.0.2.2 shutdown', 'end'],
    diff: { lines: [' router bgp 65001', '- neighbor 192.0.2.2 shutdown'] },
  });
  expect((await dispatch('reject', denied.incident_id)).stdout).toContain('escalated');
  expect([own.vtysh('show running-config'), state()]).toEqual([before, 'Idle']);

  const { incident_id: id } = await raise(relay, 'AD000002');
  expect(await dispatch('approve', id, '--execute')).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('ended as recovered'),
  });
  expect([state(), (await dispatch('close', id, '--outcome', 'resolved')).code]).toEqual(['Established', 0]);
});

it('passes the gate twice for a maximum-prefix trip, with a restart of Dispatch in between', async () => {
  const { desk, own, peer, state, raise, dispatch } = await peering();
  own.configure('address-family ipv4 unicast', 'neighbor 192.0.2.2 maximum-prefix 3');
  peer.configure('address-family ipv4 unicast', ...[1, 2, 3, 4, 5, 6].map((at) => `network 10.${at}.0.0/16`));
  await eventually(() => state() === 'Idle');
  const relay = await serve(desk.home);
  const { incident_id: id, proposal } = await raise(relay, 'AD000003');
  expect(proposal.diff.lines.slice(-2)).toEqual([
    '-  neighbor 192.0.2.2 maximum-prefix 3',
    '+  neighbor 192.0.2.2 maximum-prefix 30',
  ]);
  const { incident: fromLog } = await drop(desk, { paths: [join(own.home, 'bgpd.log')], target: 'edge-1' });
  expect(fromLog.proposal.commands).toEqual(proposal.commands);

  expect((await dispatch('approve', id, '--execute')).code).toBe(0);
  await relay.kill();
  await serve(desk.home);
  const second = await reaches(desk, id, 'pending');
  expect([second.proposal.commands, state()]).toEqual([['clear bgp vrf default 192.0.2.2'], 'Idle']);
  expect((await dispatch('approve', id, '--execute')).code).toBe(1);
  expect((await dispatch('approve', id, '--execute', '--hash', second.proposal.hash)).code).toBe(0);
  await reaches(desk, id, 'recovered');
  expect(state()).toBe('Established');
});
