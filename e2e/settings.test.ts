// Nothing that the analyst has set up is lost without their say.
import { mkdirSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { splunk } from './support/alerts';
import { drop } from './support/app';
import { cliAt } from './support/cli';
import { says, scriptedModel } from './support/model';
import { composeNetwork } from './support/network';
import { saved } from './support/packets';
import { recording } from './support/recordings';
import { scratch } from './support/scratch';
import { axeFindings, button, headline, opened } from './support/window';

const RESEED = ['./provision.sh', "it's $HOME", '{imsi}'];

async function withLab() {
  const root = scratch();
  const [home, network] = [join(root, 'home'), composeNetwork(root)];
  const cli = cliAt(home, network.env);
  const reseed = `./provision.sh "it's \\$HOME" {imsi}`;
  await cli('target', 'add', 'lab', '--kind', 'compose', '--dir', network.dir, '--reseed', reseed);
  const target = async (name = 'lab') =>
    JSON.parse((await cli('target', 'list', '--json')).stdout).find((each) => each.name === name);
  return { home, network, cli, target };
}

it('refuses a name in use on the command line, which can edit or replace', async () => {
  const { cli, target, network } = await withLab();
  for (const name of ['lab', 'LAB'])
    expect(await cli('target', 'add', name, '--kind', 'manual')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('dispatch target edit lab'),
    });
  await cli('target', 'edit', 'lab', '--capture', 'take');
  expect(await target()).toMatchObject({ kind: 'compose', dir: network.dir, reseed: RESEED, capture: ['take'] });
  await cli('target', 'edit', 'lab', '--reseed', '');
  expect(await target()).not.toHaveProperty('reseed');
  await cli('target', 'add', 'lab', '--kind', 'manual', '--replace');
  expect(await target()).toEqual({ name: 'lab', kind: 'manual', has_baseline: false });
  expect((await cli('target', 'edit', 'nowhere', '--capture', 'take')).code).toBe(2);
});

it('refuses a name in use in the window, and offers Edit', async () => {
  const { home, network, target } = await withLab();
  const { page } = await opened(home, network.env);
  await button(page, 'Settings').click();
  await page.getByLabel('Name').fill('lab');
  await page.getByLabel('Folder').fill(home);
  await button(page, 'Add target').click();
  await button(page, 'Edit lab').click();
  expect(await page.getByLabel('Folder').inputValue()).toBe(network.dir);
  expect(await axeFindings(page)).toEqual([]);
  await page.getByLabel('Capture command').fill('take');
  await button(page, 'Save changes').click();
  await page.getByText('Changed the target lab.').waitFor();
  expect(await target()).toMatchObject({ dir: network.dir, reseed: RESEED, capture: ['take'] });
});

it("keeps the model's key for its own server, and says at the next start that it is lost", async () => {
  const [home, model, other] = [scratch(), await scriptedModel(says('ready')), await scriptedModel(says('ready'))];
  const { app, page } = await opened(home);
  const saveAndTest = async (label, value, { received }) => {
    const count = received.length;
    await page.getByLabel(label, { exact: label === 'Model' }).fill(value);
    await button(page, 'Use this model').click();
    await button(page, 'Test the connection').click();
    await expect.poll(() => received.length).toBe(count + 1);
    return received.at(-1).headers.authorization ?? '';
  };
  await button(page, 'Settings').click();
  await page.getByLabel('Server').fill(model.env.DISPATCH_MODEL_BASE_URL);
  await saveAndTest('API key', 'key-of-the-test', model);
  await page.getByLabel('API key').fill('');
  expect(await saveAndTest('Model', 'another', model)).toBe('Bearer key-of-the-test');
  expect(await saveAndTest('Server', other.env.DISPATCH_MODEL_BASE_URL, other)).not.toContain('key-of-the-test');
  await saveAndTest('API key', 'second-key', other);
  await app.close();

  const isOff = expect.stringMatching(/The model another at .* is off/);
  expect(await cliAt(home)('triage', recording('udr_down'))).toMatchObject({ code: 0, stderr: isOff });
  expect(await cliAt(home)('model', 'test')).toMatchObject({ code: 1, stderr: isOff });

  const again = await opened(home);
  const warnings = again.page.getByRole('alert').filter({ hasText: /The model another at .* is off/ });
  await warnings.waitFor();
  await button(again.page, 'Settings').click();
  await expect.poll(() => warnings.count()).toBe(2);
  await button(again.page, 'Turn off').click();
  await again.page.getByText('None is set up').waitFor();
});

it("cancels the model's run that an alert began", async () => {
  const [{ home, network }, model] = [await withLab(), await scriptedModel(() => new Promise(() => {}))];
  const { page } = await opened(home, { ...network.env, ...model.env });
  const text = JSON.stringify(splunk({ alert_def_id: 'AD900001', device_name: 'lab' }));
  await page.evaluate(`window.dispatch.ask('alert', ${JSON.stringify({ text })})`);
  await expect.poll(() => model.asked.length, { timeout: 20_000 }).toBe(1);
  await page.getByRole('listbox').getByRole('option').click();
  await page.getByRole('tab', { name: 'Model' }).click();
  await button(page, 'Cancel').click();
  await page.getByText('It was cancelled.').waitFor();
});

it('shows a new baseline at once, and asks before it replaces one', async () => {
  const { page } = await opened(scratch());
  const stored = () => page.evaluate('window.dispatch.ask("targets").then(({ value }) => value[0].baseline)');
  await drop(page, recording('golden'));
  await headline(page, 'Healthy');
  await button(page, "Use as this network's baseline").click();
  await page.getByText('This is the baseline of manual.').waitFor();
  expect(await page.getByText('No baseline').count()).toBe(0);
  const first = await stored();
  await drop(page, recording('golden_resync'));
  await button(page, "Use as this network's baseline").click();
  await page.getByText('manual already has a baseline').waitFor();
  expect(await stored()).toEqual(first);
  await button(page, 'Replace the baseline').click();
  await page.getByText('This is the baseline of manual.').waitFor();
  expect(await stored()).not.toEqual(first);
});

it('says on the command line that a baseline was replaced', async () => {
  const cli = cliAt(scratch());
  const store = async () => (await cli('baseline', recording('golden'), '--target', 'manual')).stderr;
  expect(await store()).not.toContain('in place of');
  expect(await store()).toContain('in place of the one that it had');
});

it('withdraws a runbook, and discards a draft at the second click', async () => {
  const home = scratch();
  mkdirSync(join(home, 'runbooks'));
  const text = 'slug: ours\ntitle: Ours\nprocedure: any\nadded: 2027-01-01\nsymptoms: { nf: upf }\nsteps: []';
  saved(home, 'runbooks/ours.md', `---\n${text}\nresolution: { action: observe_only }\n---\n`);
  const files = () => readdirSync(join(home, 'runbooks'), { recursive: true });
  const { page } = await opened(home);
  await button(page, 'Runbooks').click();
  await button(page, 'Withdraw').click();
  await button(page, 'Discard').dblclick();
  expect(files()).toEqual(['proposed', 'proposed/ours.md']);
  await button(page, 'Really discard').click();
  await page.getByText('Discarded “Ours”.').waitFor();
  expect(files()).toEqual(['proposed']);
});
