// UERANSIM: `[YYYY-MM-DD HH:MM:SS.mmm] [layer] [level] text`. The layer is `[imsi|layer]` when a process runs several UEs.
import { type LogFormat, levelOf } from '../format';
import { UERANSIM } from '../phrases/ueransim';

const LINE =
  /^\[(\d{4}-\d\d-\d\d [\d:.]+)\] \[(?:(?:imsi-)?(\d+)\|)?(nas|rrc|app|rls|rls-\w+|ngap|sctp|gtp|mr)\] \[(\w+)\] /;
const ELEMENTS: Readonly<Record<string, string>> = { nas: 'ue', ngap: 'gnb', sctp: 'gnb' };
/** OAI has the same layout and those layers too. These are the ways in which only UERANSIM begins a message there. */
const OWN_WORDS = new RegExp(
  `^(?:${[
    'Trying to establish SCTP|SCTP (?:connection established|association s)|(?:Connecting|Binding) to \\S+ failed\\.',
    'Sending (?:NG Setup Request|Initial Reg|PDU Session|Service Request|Authentication Failure|Registration Complete)',
    'NG Setup (?:procedure|Response rec)|Initial NAS (?:message|transport)|Association terminated|AMF selection for',
    'Error indication received|PDU session resource\\(s\\)|PDU Session [Ee]stablishment (?:is|Reject rec|procedure)',
    '(?:Authentication Request|Security Mode Command) received',
    'UE switches to|Selected plmn|NAS timer|[\\w ]+ (?:is successful|failed \\[)|\\w+ Reject received|AUTN validation',
    'Retransmitting|Rejecting Security|SM (?:cause|forwarding)|MM status|Network failing|Replayed|\\[IA|\\w+ selection fail',
  ].join('|')})`,
);

/** Whether no other program can have written the line. */
export function isUeransims(line: string): boolean {
  const [head, , imsi, layer = ''] = LINE.exec(line) ?? [];
  return head !== undefined && (imsi !== undefined || !(layer in ELEMENTS) || OWN_WORDS.test(line.slice(head.length)));
}

export const ueransim: LogFormat = {
  software: 'UERANSIM',
  parse(line) {
    const match = LINE.exec(line);
    if (!match) return line.startsWith('UERANSIM v') ? { stamp: undefined, level: 'info', text: line } : undefined;
    const [head, stamp, imsi, layer = '', level = ''] = match;
    const text = line.slice(head.length);
    const element = imsi ? 'ue' : layer === 'gtp' ? 'gnb' : OWN_WORDS.test(text) ? ELEMENTS[layer] : undefined;
    return { stamp, level: levelOf(level), text, element, tags: imsi && `imsi-${imsi}` };
  },
  phrases: UERANSIM,
  configFile: (nf) => `${nf}.yaml`,
};
