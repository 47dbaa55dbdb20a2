import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { dependencies } from '../../package.json';
import { ROOT } from './root';

const Package = z.object({ name: z.string(), version: z.string(), license: z.string().catch('see its text') });

/** Writes the licence of every package that the bundles draw on, or that is shipped beside them. */
export function writeNotices(bundled: readonly string[]): void {
  const folders = [...bundled, ...Object.keys(dependencies).map((name) => `node_modules/${name}/`)].flatMap(
    (path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [],
  );
  const notices = [...new Set(folders)].sort().map((folder) => {
    const read = (name: string): string => readFileSync(join(ROOT, folder, name), 'utf8').trim();
    const { name, version, license } = Package.parse(JSON.parse(read('package.json')));
    const texts = readdirSync(join(ROOT, folder))
      .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
      .map(read);
    return [`${name} ${version} (${license})`, ...texts].join('\n\n');
  });
  const lead = "Dispatch bundles these packages. Electron's and Chromium's own notices are beside the Electron binary.";
  writeFileSync(
    join(ROOT, 'dist/THIRD-PARTY-NOTICES.txt'),
    `${[lead, ...notices].join(`\n\n${'-'.repeat(80)}\n\n`)}\n`,
  );
}
