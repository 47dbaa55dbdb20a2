import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { exitWith, handOver } from '../launcher/child';
import { hasDisplay, openWindow } from '../launcher/window';
import { ROOT } from './root';

const SAMPLE = 'assets/samples/sessions-rejected';

async function triageSample(): Promise<number> {
  console.log('There is no display (DISPLAY and WAYLAND_DISPLAY are unset), so the window cannot open.');
  console.log(`Here is a sample triaged in the terminal instead, in a data folder that is thrown away afterwards.`);
  console.log(`To keep it, and to approve its fix: node dist/dispatch.js triage ${SAMPLE}\n`);
  const home = mkdtempSync(join(tmpdir(), 'dispatch-sample-'));
  try {
    const args = [join(ROOT, 'dist/dispatch.js'), 'triage', join(ROOT, SAMPLE)];
    return await handOver(process.execPath, args, { ...process.env, DISPATCH_HOME: home });
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

await exitWith(() => (hasDisplay() ? openWindow(ROOT, process.argv.slice(2)) : triageSample()));
