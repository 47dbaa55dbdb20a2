// Runs a TypeScript program on Electron's Node, as the product runs.
import { exitWith, handOver } from '../launcher/child';
import { electronBinary } from '../launcher/runtime';
import { ROOT } from './root';

await exitWith(() =>
  handOver(electronBinary(ROOT), ['--import', 'tsx', ...process.argv.slice(2)], {
    ...process.env,
    ELECTRON_RUN_AS_NODE: '1',
    DISPATCH_TEST_NODE: process.execPath,
  }),
);
