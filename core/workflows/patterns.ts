// Python's regular expressions, run so that none can hang.
import { runInNewContext } from 'node:vm';
import { RE2JS } from 're2js';
import { Escalation } from './values';

const TIME_LIMIT_MS = 500;

/** The whole match, and then each capture. */
export type Pattern = (text: string) => (string | null)[] | undefined;

/** RE2 takes linear time, and lacks look-around and back-references. */
function linear(source: string): Pattern {
  const compiled = RE2JS.compile(source.replace(/\\./g, (sequence) => (sequence === '\\Z' ? '\\z' : sequence)));
  return (text) => {
    const matcher = compiled.matcher(text);
    return matcher.find()
      ? Array.from({ length: compiled.groupCount() + 1 }, (_, at) => matcher.group(at) ?? null)
      : undefined;
  };
}

function backtracking(source: string): Pattern {
  const [, flags = '', rest = ''] = /^((?:\(\?[ims]+\))*)(.*)/s.exec(source) ?? [];
  const ends: Readonly<Record<string, string>> = { '\\A': '(?<![^])', '\\Z': '(?![^])' };
  const translated = rest
    .replaceAll('(?P<', '(?<')
    .replace(/\(\?P=(\w+)\)/g, '\\k<$1>')
    .replace(/\\./g, (sequence) => ends[sequence] ?? sequence);
  const regex = new RegExp(translated, [...new Set(flags.match(/[ims]/g))].join(''));
  return (text) => {
    try {
      const match: RegExpExecArray | null = runInNewContext(
        'regex.exec(text)',
        { regex, text },
        { timeout: TIME_LIMIT_MS },
      );
      return match ? Array.from(match, (group) => group ?? null) : undefined;
    } catch {
      throw new Escalation(`The pattern ${source} takes too long, and was stopped.`);
    }
  };
}

/** Throws a `SyntaxError` if it is no pattern. */
export function compilePattern(source: string): Pattern {
  let pattern: Pattern;
  try {
    pattern = linear(source);
  } catch {
    pattern = backtracking(source);
  }
  // In Python, $ also matches before a last newline.
  return (text) =>
    pattern(text) ?? (text.endsWith('\n') && source.includes('$') ? pattern(text.slice(0, -1)) : undefined);
}
