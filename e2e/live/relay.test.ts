import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { CaseFile } from '../../core/incident/case-file';
import { listIncidents } from '../../core/incident/queue';
import { serve, splunk, TOKEN } from '../support/alerts';
import { cliAt } from '../support/cli';
import { testDesk } from '../support/desk';
import { saved } from '../support/packets';
import { scratch } from '../support/scratch';
import { eventually, freePort, Services } from '../support/services';

it('refuses a wrong token, a missing field and an oversized body, and stores nothing', async () => {
  const desk = testDesk();
  expect(await cliAt(desk.home)('serve')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('DISPATCH_RELAY_TOKEN'),
  });
  const { post, url } = await serve(desk.home);
  const answers = [
    await post(splunk(), '/fault-alert?token=wrong'),
    await post(splunk(), '/fault-alert'),
    await post(splunk({ alert_def_id: undefined })),
    await post(splunk({ device_name: '' })),
    await post('{"result":'),
    await post(splunk({}, { kb_query_mode: 'thorough' })),
    await post(splunk({ _raw: 'x'.repeat(1_100_000) })),
  ];
  expect(await Promise.all(answers.map(async (answer) => `${answer.status} ${(await answer.json()).error}`))).toEqual(
    [
      /401 .*token/,
      /401 .*token/,
      /400 .*result.alert_def_id is missing/,
      /400 .*device_name or system/,
      /400 .*not valid JSON/,
      /400 .*kb_query_mode/,
      /413 .*1 MiB/,
    ].map((text) => expect.stringMatching(text)),
  );
  expect([listIncidents(desk), url]).toEqual([[], expect.stringContaining('127.0.0.1')]);
});

it('keeps every accepted alert of a storm through a kill, and investigates each after the restart', async () => {
  const desk = testDesk();
  let relay = await serve(desk.home);
  const accepted = new Map();
  const storm = async (onAccepted) => {
    const queue = Array.from({ length: 1000 }, (_, at) => at)
      .filter((at) => !accepted.has(at))
      .values();
    const sender = async () => {
      for (const at of queue) {
        const answer = await relay.post(splunk({ neighbor_ip: `10.0.${at >> 8}.${at & 255}` })).then(
          (response) => response.status === 202 && response.json(),
          () => false,
        );
        if (answer) onAccepted(accepted.set(at, answer.incident_id).size);
      }
    };
    await Promise.all(Array.from({ length: 32 }, sender));
  };
  await storm((count) => count === 500 && relay.kill());
  const stored = listIncidents(desk);
  expect([accepted.size < 1000, stored.some(({ status }) => status === 'investigating')]).toEqual([true, true]);
  expect(stored.map(({ incident_id }) => incident_id)).toEqual(expect.arrayContaining([...accepted.values()]));

  relay = await serve(desk.home);
  await storm(() => {});
  expect(new Set(accepted.values()).size).toBe(1000);
  await eventually(() => listIncidents(desk).every(({ status }) => status === 'escalated'), 200);
  await eventually(() => [...accepted.values()].every((id) => existsSync(join(desk.home, 'records', `${id}.md`))));
});

it('makes one incident of an alert that a real Alertmanager fires, repeats and resolves', async () => {
  const [desk, folder, services, port] = [testDesk(), scratch(), new Services(), await freePort()];
  onTestFinished(() => services.stop());
  const { url } = await serve(desk.home);
  const config = {
    route: { receiver: 'dispatch', group_wait: '0s', group_interval: '1s', repeat_interval: '1s' },
    receivers: [
      {
        name: 'dispatch',
        webhook_configs: [{ url: `${url}/alertmanager`, http_config: { authorization: { credentials: TOKEN } } }],
      },
    ],
  };
  services.start('prometheus-alertmanager', [
    `--config.file=${saved(folder, 'config.yml', JSON.stringify(config))}`,
    `--storage.path=${folder}`,
    `--web.listen-address=127.0.0.1:${port}`,
    '--cluster.listen-address=',
  ]);
  const alert = {
    labels: { alertname: 'BgpDown', alert_def_id: 'AD000002', instance: 'edge-1:9342' },
    startsAt: new Date().toISOString(),
  };
  const tell = (more) =>
    eventually(
      async () =>
        (
          await fetch(`http://127.0.0.1:${port}/api/v2/alerts`, {
            method: 'POST',
            headers: { 'content-type': 'application/json' },
            body: JSON.stringify([{ ...alert, ...more }]),
          })
        ).ok,
    );
  const noted = (words) =>
    eventually(() => CaseFile.where(desk, 'true')[0]?.journal.some(({ text }) => text.includes(words)));
  await tell();
  await noted('was repeated');
  await tell({ endsAt: new Date().toISOString() });
  await noted('stopped firing');
  expect(listIncidents(desk)).toMatchObject([{ title: 'BGP neighbor admin shutdown on edge-1' }]);
});
