// The operator's own commands for a target, with `{imsi}` or `{scenario}` where the value goes.
import { parse } from 'shell-quote';
import * as z from 'zod';
import { DispatchError } from '../../errors';
import type { Command } from '../proposal';
import { OutOfReach } from '../target';

const Template = z.tuple([z.string().min(1)], z.string());

export const OwnCommands = z.object({ reseed: Template.optional(), capture: Template.optional() });
export type OwnCommands = z.infer<typeof OwnCommands>;

const SECONDS = { reseed: 60, capture: 600 } as const;
const PLACEHOLDERS = { reseed: '{imsi}', capture: '{scenario}' } as const;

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

export function ownCommand(
  commands: OwnCommands,
  which: keyof OwnCommands,
  value: string,
  target: string,
  cwd?: string,
): Command {
  const template = commands[which];
  if (!template) throw new OutOfReach(`the target "${target}" has no ${which} command. Add it again with --${which}`);
  const [program, ...args] = template;
  const placeholder = PLACEHOLDERS[which];
  const filled = args.some((word) => word.includes(placeholder))
    ? args.map((word) => word.replaceAll(placeholder, value))
    : [...args, value];
  return { argv: [program, ...filled], cwd, seconds: SECONDS[which] };
}
