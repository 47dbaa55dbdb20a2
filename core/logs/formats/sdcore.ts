// SD-Core: zap's console format, `stamp<TAB>LEVEL<TAB>source<TAB>text<TAB>{fields}`.
import { type LogFormat, levelOf } from '../format';
import { ELLA } from '../phrases/ella';
import { SDCORE } from '../phrases/sdcore';
import { free5gc, nfNamed } from './free5gc';

const LINE = /^(?:(\d{4}-\S+)\s+)?(DEBUG|INFO|WARN|ERROR|FATAL|PANIC)\s+\S+\.go:\d+\s+(.*)/i;
const FIELDS = /\s\{"\w+": /;

export const sdcore: LogFormat = {
  software: 'SD-Core',
  parse(line) {
    const [, stamp, level, rest = ''] = LINE.exec(line) ?? [];
    if (level === undefined) return undefined;
    const end = FIELDS.exec(rest)?.index ?? rest.length;
    const [message, tags] = [rest.slice(0, end).trimEnd(), rest.slice(end)];
    const reason = /"error": "((?:[^"\\]|\\.)*)/.exec(tags)?.[1];
    const element = nfNamed(/"component": ?"(\w+)/.exec(tags)?.[1]);
    return { stamp, level: levelOf(level), text: reason ? `${message}: ${reason}` : message, element, tags };
  },
  phrases: [...SDCORE, ...ELLA, ...free5gc.phrases],
  configFile: (nf) => `${nf}cfg.yaml`,
};
