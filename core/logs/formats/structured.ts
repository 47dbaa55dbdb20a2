// A line of JSON with a level of its own: Ella Core's, MongoDB's, and that of any program with zap, logrus or slog.
import { type Entry, type LogFormat, levelOf } from '../format';
import type { LogRecord } from '../records';
import { nfNamed } from './free5gc';
import { sdcore } from './sdcore';

const NAMES_ELEMENT: readonly string[] = ['component', 'nf', 'logger'];
/** These go on from the message. The others only say whom and where it concerns. */
const REASONS: readonly string[] = ['error', 'err', 'errmsg', 'cause', 'reason', 'detail'];

export function entryOfRecord({ text, level, others }: LogRecord): Entry | undefined {
  if (level === undefined) return undefined;
  const fields = others();
  const reasons = fields.filter(([name]) => REASONS.includes(name));
  const imsi = fields.find(([name, value]) => /^(?:imsi|supi)$/.test(name) && /^\d+$/.test(value))?.[1];
  return {
    stamp: undefined,
    level: levelOf(level),
    text: [text, ...reasons.map(([name, value]) => (name === 'cause' ? `cause ${value}` : value))].join(': '),
    element: fields.map(([name, value]) => NAMES_ELEMENT.includes(name) && nfNamed(value)).find(Boolean) || undefined,
    tags: imsi ? `imsi-${imsi}` : fields.map(([, value]) => value).join(' '),
  };
}

export const structured: LogFormat = {
  software: 'JSON lines',
  // A record may as well wrap another program's line, so the parser tries that first.
  parse: () => undefined,
  phrases: sdcore.phrases,
  configFile: (nf) => `${nf}.yaml`,
};
