// A whole configuration file never leaves, wherever a proposal holds one. Its diff shows what changes.
import { type Args, Choice, shownArgs } from '../remediation/proposal';
import { shellWord } from '../remediation/shell';

const JSON_TEXT = /"((?:[^"\\]|\\.)*)"/g;

/** Empties each command's input and drops each rollback's text, however deep they lie. */
export function withoutFiles<Value>(value: Value): Value {
  const bare = (_: string, each: unknown): unknown => {
    if (typeof each !== 'object' || each === null) return each;
    if ('argv' in each && 'input' in each && each.input !== undefined) return { ...each, input: '' };
    const choice = 'action' in each ? Choice.safeParse(each).data : undefined;
    return choice ? { ...each, args: shownArgs(choice) } : each;
  };
  return JSON.parse(JSON.stringify(value, bare));
}

/** The patch of a ConfigMap holds each file whole, as a text of several lines. */
function filesIn(argument: string): string[] {
  try {
    JSON.parse(argument);
  } catch {
    return [];
  }
  return [...argument.matchAll(JSON_TEXT)].flatMap(([quoted, escaped = '']) => {
    const text: string = JSON.parse(quoted);
    return text.trim().includes('\n') ? [text, escaped] : [];
  });
}

const inQuotes = (text: string): string => shellWord(text).slice(1, -1);

/** The files in a proposal's arguments, as they are spelled there, in a command, and in a command sent over SSH. */
export function filesInArguments(args: Args): string[] {
  return Object.values(args)
    .flatMap(filesIn)
    .flatMap((text) => [text, inQuotes(text), inQuotes(inQuotes(text))]);
}
