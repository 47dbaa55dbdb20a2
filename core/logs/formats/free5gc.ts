// free5GC: `stamp [LEVL][NF][Category][field:value] text`, or logrus's logfmt when it writes to a file.
import { CORE_NFS } from '../../flows/nf';
import { type Entry, type LogFormat, levelOf } from '../format';
import { FREE5GC_LIFE } from '../phrases/free5gc-life';
import { FREE5GC_SUBSCRIBERS } from '../phrases/free5gc-subscribers';
import { isPacketRushers } from './packetrusher';

const BRACKETS = /^(?:(\d{4}-\S+) )? ?\[(TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI)\]\[(\w+)\]((?:\[[^\]]*\]+(?::\d+\])?)*) ?/;
const LOGFMT = /^time="([^"]+)" level=(\w+) msg=(?:"((?:[^"\\]|\\.)*)"|(\S*))(.*)/;
/** Release 3.0 put the level first and the source before the text. */
const OLDEST =
  /^(TRAC|DEBU|INFO|WARN|ERRO|FATA|PANI)\[(\d{4}-[^\]]+)\](?:\S+ \S+\(\) | )(?:\[AMF\] )?(.*?)(?: +(\w+)=\w+)?\s*$/;

/** Those that bring non-3GPP access to the AMF. */
export const GATEWAYS: readonly string[] = ['n3iwf', 'tngf'];

export function nfNamed(name: string | undefined): string | undefined {
  const nf = name?.toLowerCase() ?? '';
  return CORE_NFS.includes(nf) || GATEWAYS.includes(nf) ? nf : undefined;
}

function parse(line: string): Entry | undefined {
  const brackets = BRACKETS.exec(line);
  if (brackets) {
    const [head, stamp, level = '', nf, tags] = brackets;
    return {
      stamp,
      level: levelOf(level),
      text: line.slice(head.length).replace(/^\[AMF\] /, ''),
      element: nfNamed(nf),
      tags,
    };
  }
  const logfmt = LOGFMT.exec(line);
  if (logfmt && !isPacketRushers(line)) {
    const [, stamp, level = '', quoted, bare = '', tags = ''] = logfmt;
    const element = nfNamed(/ (?:component|NF)="?(\w+)/.exec(tags)?.[1]);
    return { stamp, level: levelOf(level), text: quoted?.replaceAll('\\"', '"') ?? bare, element, tags };
  }
  const [, level, stamp, text = '', nf] = OLDEST.exec(line) ?? [];
  return level === undefined ? undefined : { stamp, level: levelOf(level), text, element: nfNamed(nf) };
}

export const free5gc: LogFormat = {
  software: 'free5GC',
  parse,
  phrases: [...FREE5GC_SUBSCRIBERS, ...FREE5GC_LIFE],
  configFile: (nf) => `${nf}cfg.yaml`,
};
