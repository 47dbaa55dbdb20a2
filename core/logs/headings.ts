// In a paste from a terminal, a command says whose lines follow it.
import { elementNamed } from './writers';

/** `op@core:~$`, `[op@core ~]#`, `root@core /etc #`, a bare `$`, and PowerShell's. */
const PROMPT = /^(?:\(\S+\) )?(?:[\w.-]+@[\w.-]+[: ][^$#]{0,200}[$#]|\[[\w.-]+@[^\]]+\][$#]|\$|PS [^>]+>)(?: +(.*))?$/;
/** What `tail` and `head` print between files. */
const FILE_HEADING = /^==> (.+) <==$/;
const SHOWS_LOGS = /^(?:logs|cat|zcat|tail|head|less|more|grep|journalctl|status)$/;
const PRELUDE = /^(?:sudo|nohup|time|-\w+|\w+=.*)$/;
/** Their values are no program's name, though they may hold one. */
const OPTIONS = /^(?:-c|-n|--container|--namespace)$/;

/** The name of the writer of the lines that follow. It is empty if the heading tells none, and undefined for any other line. */
export function headingIn(line: string): string | undefined {
  const [prompt, file] = [PROMPT.exec(line), FILE_HEADING.exec(line)?.[1]];
  if (file !== undefined) return elementNamed(file) ? file : '';
  return prompt ? writerOfCommand(prompt[1] ?? '') : undefined;
}

/** `ping amf` is not the AMF speaking. Only the program that is run counts, or what a reader of logs is given. */
function writerOfCommand(command: string): string {
  const words = (command.split('|')[0] ?? '').split(/\s+/);
  const reader = words.findIndex((word) => SHOWS_LOGS.test(word));
  const candidates =
    reader === -1
      ? words.filter((word) => !PRELUDE.test(word)).slice(0, 1)
      : words.filter((_, at) => at > reader && !OPTIONS.test(words[at - 1] ?? ''));
  const named = candidates.map((word) => word.slice(word.lastIndexOf('/') + 1)).filter(elementNamed);
  return new Set(named.map(elementNamed)).size === 1 ? (named[0] as string) : '';
}
