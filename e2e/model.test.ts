import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { drop } from './support/app';
import { cliAt } from './support/cli';
import { labelOf, says, scriptedModel } from './support/model';
import { recording } from './support/recordings';
import { scratch } from './support/scratch';
import { axeFindings, button, headline, opened } from './support/window';

const agrees = (asked) =>
  says({ branches: [{ nf: 'upf', summary: 'It is silent.', cites: [labelOf(asked, 'about upf')], confidence: 0.9 }] });
const PICK = says({ action: 'restart_nf', args: { nf: 'upf' }, justification: 'It may be frozen.' });

it('sets a model up in Settings, shows the built-in answer at once, and then the tree as it grows', async () => {
  const [home, held] = [scratch(), Promise.withResolvers()];
  const model = await scriptedModel(
    says('ready'),
    says({ branches: [{ look_up: 'logs', query: 'pfcp' }] }),
    (asked) => held.promise.then(() => agrees(asked)),
    PICK,
    undefined,
  );
  const { page } = await opened(home);
  await button(page, 'Settings').click();
  await page.getByLabel('Server').fill(model.env.DISPATCH_MODEL_BASE_URL);
  await page.getByLabel('API key').fill('key-of-the-test');
  await button(page, 'Use this model').click();
  await button(page, 'Test the connection').click();
  await page.getByText(/answered in/).waitFor();
  expect(model.received[0].headers.authorization).toBe('Bearer key-of-the-test');
  expect(
    ['dispatch.db', 'dispatch.db-wal'].map((name) => readFileSync(join(home, name), 'latin1')).join(),
  ).not.toContain('key-of-the-test');

  await drop(page, recording('n4_upf_timeout'));
  await headline(page, 'UPF silent');
  await page.getByRole('tab', { name: 'Model' }).click();
  await page.getByText('Look in the logs for “pfcp”').waitFor();
  await button(page, 'Approve…').waitFor();
  held.resolve();
  await page.getByRole('tabpanel').getByText('The model agrees').waitFor();
  expect(await axeFindings(page)).toEqual([]);

  await drop(page, recording('auth_failure'));
  await page.getByText('The model is investigating').waitFor();
  await page.getByRole('tab', { name: 'Model' }).click();
  await button(page, 'Cancel').click();
  await page.getByText('It was cancelled.').waitFor();
  await button(page, 'Settings').click();
  await button(page, 'Preview what is sent').click();
  await page.getByText(/You find the first cause/).waitFor();
});

it('prints the built-in answer and then the second opinion on the command line', async () => {
  const model = await scriptedModel(agrees, PICK);
  const { stdout } = await cliAt(scratch(), model.env)('triage', recording('n4_upf_timeout'));
  expect(stdout).toMatch(/UPF silent.*The model scripted agrees/s);
});
