// SD-Core: zap's console format, `stamp<TAB>LEVEL<TAB>source<TAB>text<TAB>{fields}`.
import { type LogFormat, levelOf } from '../format';
import { nfNamed } from './free5gc';
import { FREE5GC_PHRASES } from './free5gc-phrases';

const LINE = /^(?:(\d{4}-\S+)\s+)?(DEBUG|INFO|WARN|ERROR|FATAL|PANIC)\s+\S+\.go:\d+\s+(.*?)(?:\s+(\{"component".*))?$/;

export const sdcore: LogFormat = {
  software: 'SD-Core',
  parse(line) {
    const [, stamp, level, text = '', tags] = LINE.exec(line) ?? [];
    if (level === undefined) return undefined;
    return { stamp, level: levelOf(level), text, element: nfNamed(/"component": ?"(\w+)/.exec(tags ?? '')?.[1]), tags };
  },
  phrases: FREE5GC_PHRASES,
  configFile: (nf) => `${nf}cfg.yaml`,
};
