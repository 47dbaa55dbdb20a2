// The operator's own commands for a target, with `{imsi}` or `{scenario}` where the value goes.
import { resolve } from 'node:path';
import { parse } from 'shell-quote';
import * as z from 'zod';
import { DispatchError } from '../../errors';
import type { Command } from '../proposal';
import { here, type There } from '../shell';
import { OutOfReach, type Target, type TargetField } from '../target';

export const Words = z.tuple([z.string().min(1)], z.string());

export const OwnCommands = z.object({ name: z.string(), reseed: Words.optional(), capture: Words.optional() });
type OwnCommands = z.infer<typeof OwnCommands>;

export const OWN_COMMAND_FIELDS: readonly TargetField[] = [
  {
    name: 'reseed',
    label: 'Reseed command',
    type: 'command',
    hint: 'Provisions a subscriber again, such as ./provision.sh {imsi}',
  },
  {
    name: 'capture',
    label: 'Capture command',
    type: 'command',
    hint: 'Takes a capture and prints its paths, such as ./capture.sh {scenario}',
  },
];

const USES = {
  reseed: { placeholder: '{imsi}', seconds: 60 },
  capture: { placeholder: '{scenario}', seconds: 600, captures: true },
} as const;

/** Splits a command line into words once, when the target is added. It is never given to a shell. */
export function wordsOf(line: string, option: string): [string, ...string[]] {
  const words = parse(line, (name) => `$${name}`);
  const [program, ...args] = words.filter((word) => typeof word === 'string');
  if (program && args.length === words.length - 1) return [program, ...args];
  throw new DispatchError(
    'input',
    `${option} has to be one program with its arguments. No shell runs it, so put pipes, wildcards and redirections in a script.`,
  );
}

export function ownCommands(
  definition: OwnCommands,
  cwd: string | undefined,
  there: There = here,
): Pick<Target, 'reseed' | 'capture' | 'fetch'> {
  const render = (which: keyof typeof USES, value: string): Command[] => {
    const template = definition[which];
    if (!template)
      throw new OutOfReach(`the target "${definition.name}" has no ${which} command. Edit the target to give it one`);
    const [[program, ...args], { placeholder, ...more }] = [template, USES[which]];
    const filled = args.some((word) => word.includes(placeholder))
      ? args.map((word) => word.replaceAll(placeholder, value))
      : [...args, value];
    return [there([program, ...filled], { cwd, ...more })];
  };
  return {
    reseed: (imsi) => render('reseed', imsi),
    capture: (scenario) => render('capture', scenario),
    fetch: async (path) => resolve(cwd ?? '', path),
  };
}
