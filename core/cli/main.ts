// A command that reads files starts its worker first, and loads the rest of the program while that one loads.
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import envPaths from 'env-paths';
import { loadBundle } from '../work/compiled';
import { Threads } from '../work/threads';
import type * as Run from './run';

const GATHERING_COMMANDS = ['triage', 'detect-kpi', 'baseline'];

// It holds only Dispatch's own code. Node goes on without it where it cannot be written.
const compiled = join(envPaths('dispatch', { suffix: '' }).cache, 'compiled');
enableCompileCache(compiled);

const [args, threads] = [process.argv.slice(2), new Threads(import.meta.dirname, compiled)];
const [command = ''] = args;
if (GATHERING_COMMANDS.includes(command)) threads.prepare('gatherer.js');
const program = loadBundle<typeof Run>(join(import.meta.dirname, 'program.cjs'), compiled, command);
await program.exports.runCommandLine(args, threads);
if (!process.exitCode) program.remember();
