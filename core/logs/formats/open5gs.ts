// Open5GS: `MM/DD HH:MM:SS.mmm: [domain] LEVEL: text (source:line)`, with no year and no zone.
import { CORE_NFS, EPC_NODES } from '../../flows/nf';
import { type LogFormat, levelOf } from '../format';
import { OPEN5GS_LIFE } from '../phrases/open5gs-life';
import { OPEN5GS_PEERS } from '../phrases/open5gs-peers';
import { OPEN5GS_SUBSCRIBERS } from '../phrases/open5gs-subscribers';

const LINE =
  /^(?:((?:\d{4}\/)?\d\d\/\d\d \d\d:\d\d:\d\d\.\d+): )?\[([\w-]+)\] (TRACE|DEBUG|INFO|WARNING|ERROR|FATAL): /;

const DOMAINS: Readonly<Record<string, string>> = { gmm: 'amf', gsm: 'smf' };

export const open5gs: LogFormat = {
  software: 'Open5GS',
  parse(line) {
    const match = LINE.exec(line);
    if (!match) return line.startsWith('Open5GS daemon') ? { stamp: undefined, level: 'info', text: line } : undefined;
    const source = line.lastIndexOf('../src/');
    const folder = source === -1 ? '' : line.slice(source + 7, line.indexOf('/', source + 7));
    // Where the source has been cut off, a domain that is an NF's name still tells whose line it is.
    const named = folder || (DOMAINS[match[2] ?? ''] ?? match[2] ?? '');
    const element = CORE_NFS.includes(named) || EPC_NODES.includes(named) ? named : undefined;
    return { stamp: match[1], level: levelOf(match[3] ?? ''), text: line.slice(match[0].length), element };
  },
  phrases: [...OPEN5GS_LIFE, ...OPEN5GS_SUBSCRIBERS, ...OPEN5GS_PEERS],
  configFile: (nf) => `${nf}.yaml`,
};
