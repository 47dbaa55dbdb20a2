import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { SHARED } from './recordings';

const FOLDER = join(SHARED, 'corpus/public');

const Manifest = z.object({
  files: z.array(
    z.object({
      file: z.string(),
      kind: z.string(),
      verdict: z.string().nullable(),
      tshark_args: z.array(z.string()).optional(),
    }),
  ),
});

/** Other people's captures and logs, which are read where they lie and never copied. */
export function publicFiles(): (z.infer<typeof Manifest>['files'][number] & { path: string })[] {
  const { files } = Manifest.parse(JSON.parse(readFileSync(join(FOLDER, 'MANIFEST.json'), 'utf8')));
  return files.map((each) => ({ ...each, path: join(FOLDER, each.file) }));
}
