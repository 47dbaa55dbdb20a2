// npm run fuzz [-- SECONDS [FIRST_SEED]]. Damages real captures and logs, and reads each as a triage would, in a worker.
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { isMainThread, parentPort, Worker, workerData } from 'node:worker_threads';
import { investigate } from '../core/diagnosis/investigator';
import { DispatchError } from '../core/errors';
import { correlate } from '../core/findings/correlate';
import { Gathered, gatherHere } from '../core/gathering/gather-job';
import { mutated, randomness } from './support/mutation';
import { saved } from './support/packets';
import { RECORDINGS, ROOT, SHARED } from './support/recordings';

const LARGEST_SAMPLE = 400_000;
const HANG_MS = 20_000;

const samples = [RECORDINGS, join(ROOT, 'e2e/reports'), join(SHARED, 'corpus/public')]
  .filter((folder) => existsSync(folder))
  .flatMap((folder) => readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name)))
  .filter(
    (path) =>
      /\.(pcap|pcapng|cap|log)$/.test(path) && statSync(path).size > 2000 && statSync(path).size < LARGEST_SAMPLE,
  )
  .sort();
const [logs, captures] = [true, false].map((isLog) => samples.filter((path) => path.endsWith('.log') === isLog));

function sampleFor(seed: number): string {
  const below = randomness(seed);
  const kind = (below(4) === 0 ? logs : captures) ?? [];
  return kind[below(kind.length)] ?? '';
}

async function tryAll(first: number, folder: string): Promise<void> {
  for (let seed = first; ; seed++) {
    parentPort?.postMessage(seed);
    const path = saved(folder, basename(sampleFor(seed)), mutated(readFileSync(sampleFor(seed)), seed));
    try {
      const keep = seed % 8 === 0 ? folder : undefined;
      const { facts, kept } = Gathered.parse(await gatherHere({ paths: [path], baseline: null, keep }));
      if (kept) rmSync(join(folder, kept), { recursive: true });
      correlate(facts, { start: 0, end: 1e11 });
      investigate(facts);
    } catch (error) {
      if (!(error instanceof DispatchError && error.kind === 'input')) throw error;
    }
  }
}

function supervise(seconds: number, first: number): void {
  const folder = mkdtempSync(join(tmpdir(), 'dispatch-fuzz-'));
  const loader = `import('tsx/esm/api').then(({ tsImport }) => tsImport(${JSON.stringify(import.meta.url)}, ${JSON.stringify(import.meta.url)}))`;
  const worker = new Worker(loader, { eval: true, workerData: { first, folder } });
  let seed = first;
  const fail = (what: unknown): void => {
    console.error(`Seed ${seed}, in ${join(folder, basename(sampleFor(seed)))}:`, what);
    process.exit(1);
  };
  const watchdog = setTimeout(() => fail('it hangs'), HANG_MS);
  worker.on('error', fail).on('message', (next: number) => {
    seed = next;
    watchdog.refresh();
  });
  setTimeout(async () => {
    await worker.terminate();
    rmSync(folder, { recursive: true, force: true });
    console.log(`Seeds ${first} to ${seed}, over ${samples.length} files: no crash and no hang.`);
    process.exit(0);
  }, seconds * 1000);
}

if (isMainThread) supervise(Number(process.argv[2] ?? 600), Number(process.argv[3] ?? 0));
else await tryAll(workerData.first, workerData.folder);
