import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator, Page } from 'playwright';
import { expect, onTestFinished } from 'vitest';
import { launch, type Running } from './app';
import { ROOT } from './recordings';

/** The real app, which is closed when the test ends. The test fails if its page logged an error. */
export async function opened(...args: Parameters<typeof launch>): Promise<Running> {
  const running = await launch(...args);
  onTestFinished(async () => {
    await running.app.close().catch(() => {});
    expect(running.errors).toEqual([]);
  });
  return running;
}

export const button = (page: Page, name: string | RegExp): Locator => page.getByRole('button', { name, exact: true });

export const headline = (page: Page, name: string | RegExp): Promise<void> =>
  page.getByRole('heading', { level: 1, name }).waitFor();

export const status = (page: Page, hasText: string): Promise<void> =>
  page.getByRole('status', { name: 'Status' }).filter({ hasText }).waitFor();

/** What axe finds serious or critical, as a rule and an element each. */
export async function axeFindings(page: Page): Promise<string[]> {
  await page.evaluate(readFileSync(join(ROOT, 'node_modules/axe-core/axe.min.js'), 'utf8'));
  await page.evaluate(
    'Promise.all(document.getAnimations().filter((each) => each.effect.getTiming().iterations === 1).map((each) => each.finished.catch(() => {})))',
  );
  return page.evaluate(`axe.run().then(({ violations }) => violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.slice(0, 3).map(({ html }) => id + ' ' + html.slice(0, 140))))`);
}
