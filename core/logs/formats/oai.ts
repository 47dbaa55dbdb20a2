// OpenAirInterface: `[stamp] [logger] [level] text`. Releases before 1.5 put `[NF]` before the logger.
import { type LogFormat, levelOf } from '../format';
import { OAI } from '../phrases/oai';
import { nfNamed } from './free5gc';
import { isUeransims } from './ueransim';

const LINE =
  /^(?:\[(\d{4}-\d\d-\d\d[ T][\d:.]+)\] )?(?:\[(\w+) *\] )?\[([\w -]+)\] \[(trace|debug|info|start|warn|warning|error|critical) *\] ?/;

export const oai: LogFormat = {
  software: 'OAI',
  parse(line) {
    const match = LINE.exec(line);
    if (!match || isUeransims(line)) return undefined;
    const [head, stamp, nf, logger = '', level = ''] = match;
    const element = nfNamed(nf) ?? nfNamed(logger.split('_')[0]) ?? (logger.startsWith('spgwu') ? 'upf' : undefined);
    // People cut the stamps off. Then only a logger's name tells that the line is OAI's.
    if (!stamp && !element) return undefined;
    return { stamp, level: levelOf(level), text: line.slice(head.length), element };
  },
  phrases: OAI,
  configFile: () => 'config.yaml',
};
