import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { answerDialogs, drop } from './support/app';
import { cliAt } from './support/cli';
import { composeNetwork } from './support/network';
import { saved } from './support/packets';
import { copyOf, recording } from './support/recordings';
import { scratch } from './support/scratch';
import { button, headline, opened, status } from './support/window';

it('drops a folder, reviews, quits, relaunches, approves and executes, and closes', async () => {
  const folder = scratch();
  const [home, network, files] = [join(folder, 'home'), composeNetwork(folder), copyOf('n4_upf_timeout', folder)];
  const restarts = () => network.calls().filter((call) => call.includes('restart'));
  let { app, page } = await opened(home, network.env);
  await button(page, 'Settings').click();
  await page.getByLabel('Name').fill('lab');
  await page.getByLabel('Folder').fill(network.dir);
  await button(page, 'Add target').click();
  await page.getByLabel('Triage for').selectOption('lab');
  await drop(page, files);
  await headline(page, 'UPF silent');
  await page.getByText(`docker compose --project-directory ${network.dir} restart upf`).waitFor();
  await page.getByRole('tab', { name: 'Graph' }).click();
  await page.locator('.react-flow__edge').first().waitFor({ state: 'attached' });
  await app.close();
  rmSync(files, { recursive: true });
  expect(restarts()).toEqual([]);

  ({ page } = await opened(home, network.env));
  await status(page, 'Pending');
  await button(page, /^n4\.pcap #/)
    .first()
    .click();
  await page
    .getByLabel('Decoded frame')
    .getByText(/Session Establishment Request/)
    .first()
    .waitFor();
  await button(page, 'Approve…').click();
  expect(await page.getByRole('dialog').innerText()).toMatch(/Target: lab.*restart upf/s);
  await button(page, 'Approve and execute').click();
  await status(page, 'Executed');
  await page.getByLabel('Activity').getByText('Container restarted').waitFor();
  expect(restarts()).toHaveLength(1);

  await button(page, 'Close…').click();
  await page.getByLabel('How you know').fill('A phone got data');
  await button(page, 'Close incident').click();
  await status(page, 'Closed, resolved');
  expect(JSON.parse((await cliAt(home)('episodes')).stdout)).toMatchObject({
    outcome: 'resolved',
    outcome_evidence: 'A phone got data',
  });
});

it('shows an incident that the command line makes, refuses its tampered record, and rejects it', async () => {
  const home = scratch();
  const { page } = await opened(home);
  const { incident } = JSON.parse((await cliAt(home)('triage', recording('auth_failure'), '--json')).stdout);
  await page.getByRole('option', { name: incident.root_cause.title }).click();
  writeFileSync(
    incident.record_path,
    readFileSync(incident.record_path, 'utf8').replace('action: reseed_subscriber', 'action: observe_only'),
  );
  const reject = async () => {
    await button(page, 'Reject…').click();
    await page.getByLabel('Reason').fill('The SIM is barred');
    await button(page, 'Reject').click();
  };
  await reject();
  await page
    .getByRole('alert')
    .getByText(/tampered/)
    .waitFor();
  await button(page, 'Restore the record').click();
  await page.getByRole('alert').waitFor({ state: 'detached' });
  await reject();
  await status(page, 'Rejected');
  expect(readFileSync(incident.record_path, 'utf8')).toContain('The SIM is barred');
});

it('offers samples at first, keeps a healthy one as the baseline, and says what is wrong with a bad file', async () => {
  const home = scratch();
  const running = await opened(home);
  const { page } = running;
  await page.getByRole('button', { name: /Alarming lines on a quiet night/ }).click();
  await headline(page, 'Healthy');
  await button(page, "Use as this network's baseline").click();
  await page.getByText('This is now the baseline of manual.').waitFor();
  await answerDialogs(running, saved(scratch(), 'empty.pcap', ''));
  await button(page, 'files').click();
  await page
    .getByRole('alert')
    .getByText(/empty\.pcap: the file is empty/)
    .waitFor();
  expect(JSON.parse((await cliAt(home)('list', '--json')).stdout)).toEqual([]);
});

it('shows the progress of a long triage, and cancels it', async () => {
  const { page } = await opened(scratch());
  const line = '12/31 22:57:43.100: [amf] ERROR: Cannot find SUCI [404] (../src/amf/gmm-sm.c:1)\n';
  await drop(page, saved(scratch(), 'amf.log', Buffer.alloc(line.length * 3_000_000, line)));
  await page.getByRole('progressbar').waitFor();
  await button(page, /^Cancel the triage/).click();
  await page.getByText('Cancelled. Nothing was stored.').waitFor();
  expect(await page.getByRole('listbox').count()).toBe(0);
});

it('raises an incident by hand, adds files to it, chooses another action, and deletes it', async () => {
  const home = scratch();
  const running = await opened(home);
  const { page } = running;
  const hash = () => page.locator('dd.mono[title]:visible').getAttribute('title');
  await button(page, 'Raise an incident by hand').click();
  await page.getByLabel('What was reported').fill('Phones get no data');
  await button(page, 'Raise').click();
  await headline(page, 'Not enough evidence');
  await answerDialogs(running, recording('n4_upf_timeout'));
  await button(page, 'Add files').click();
  await headline(page, 'UPF silent');
  const first = await hash();
  await button(page, 'Choose another action…').click();
  await page.getByRole('dialog').getByRole('combobox', { name: 'NF', exact: true }).fill('smf');
  await button(page, 'Propose').click();
  await page.getByRole('heading', { name: 'Restart the SMF' }).waitFor();
  expect(await hash()).not.toBe(first);
  await button(page, 'Delete').click();
  await page.getByRole('dialog').getByRole('button', { name: 'Delete' }).click();
  await page.getByText('No incidents yet').waitFor();
});

it('gives the page no Node, no network and no navigation, and checks what it asks', async () => {
  const { page, errors } = await opened(scratch());
  expect(await page.evaluate('[typeof require, typeof process, Object.keys(dispatch)]')).toEqual([
    'undefined',
    'undefined',
    ['ask', 'listen', 'pathOf'],
  ]);
  expect(await page.evaluate("dispatch.ask('approve', { id: 'x', execute: true })")).toMatchObject({
    fault: { message: expect.stringContaining('hash is missing') },
  });
  expect(await page.evaluate("dispatch.ask('constructor')")).toMatchObject({ fault: { kind: 'input' } });
  expect(await page.evaluate("fetch('dispatch://console/main.js').then(() => 'fetched', () => 'refused')")).toBe(
    'refused',
  );
  expect(await page.evaluate("open('dispatch://console/index.html')")).toBeNull();
  expect(errors.splice(0).join()).toContain('Content Security Policy');
});
