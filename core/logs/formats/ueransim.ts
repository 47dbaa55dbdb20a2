// UERANSIM: `[YYYY-MM-DD HH:MM:SS.mmm] [layer] [level] text`. The layer is `[imsi|layer]` when a process runs several UEs.
import { benign, type LogFormat, levelOf } from '../format';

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
    'UE switches to|Selected plmn|NAS timer|[\\w ]+ (?:is successful|failed \\[)|\\w+ Reject received|AUTN validation',
    'Retransmitting|Rejecting Security|SM (?:cause|forwarding)|MM status|Network failing|Replayed|\\[IA|\\w+ selection fail',
  ].join('|')})`,
);
const SESSION = 'pdu_session_establishment';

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
  phrases: [
    { quiet: true, match: /^Initial Registration is successful/, signal: 'completed', procedure: 'registration' },
    { quiet: true, match: /^PDU Session establishment is successful/, signal: 'completed', procedure: SESSION },
    { quiet: true, match: /^NG Setup procedure is successful/, signal: 'completed', procedure: 'ng_setup' },
    { quiet: true, match: /^Selected cell .*category\[SUITABLE/, signal: 'alive', about: 'gnb' },
    {
      quiet: true,
      match: /^NAS timer\[3510\] expired/,
      signal: 'failed',
      procedure: 'registration',
      values: { unanswered: 'yes' },
    },
    {
      quiet: true,
      match: /^Sending Authentication Failure due to SQN/,
      signal: 'ue-protocol',
      cause: { protocol: '5GMM', code: 21 },
    },
    { match: /Registration failed \[(?<mm>[^\]]+)/, signal: 'failed', procedure: 'registration' },
    { match: /^Authentication Reject received/, signal: 'failed', procedure: 'registration', stage: 'authentication' },
    {
      match: /^Rejecting Security Mode Command with cause \[(?<mm>[^\]]+)/,
      signal: 'failed',
      procedure: 'registration',
      stage: 'security',
    },
    { match: /^Service Reject received with cause \[(?<mm>[^\]]+)/, signal: 'failed', procedure: 'service_request' },
    { match: /^PDU Session Establishment Reject received \[(?<sm>[^\]]+)/, signal: 'failed', procedure: SESSION },
    {
      match: /^(?:SM forwarding failure for message type\[193\]|MM status received) with cause ?\[(?<mm>[^\]]+)/,
      signal: 'failed',
      procedure: SESSION,
    },
    {
      match: /^Retransmitting PDU Session Establishment Request|^PDU Session Establishment procedure failure/,
      signal: 'failed',
      procedure: SESSION,
      values: { unanswered: 'yes' },
    },
    { match: /^NG Setup procedure is failed\.(?: Cause: (?<ngap>\S+))?/, signal: 'failed', procedure: 'ng_setup' },
    {
      match: /MAC mismatch\. expected|^AT_MAC failure|^Sending Authentication Failure with cause \[MAC_FAILURE/,
      signal: 'key-mismatch',
    },
    { match: /^AUTN validation SEP-BIT failure/, signal: 'key-mismatch', cause: { protocol: '5GMM', code: 26 } },
    { match: /^Network failing the authentication check/, signal: 'sqn-stuck' },
    { match: /^\[IA0(?:, EA0)?\] cannot be accepted/, signal: 'algorithm-refused', values: { integrity: '0' } },
    {
      match: /^Replayed UE security capability mismatch|^Selected NAS security algorithms are invalid/,
      signal: 'algorithm-refused',
    },
    {
      match:
        /^(?:No PLMN could be selected|PLMN selection failure|Cell selection failure|\w+ cell selection failed|Radio link failure)/,
      signal: 'no-cell',
      by: 'ue',
    },
    { match: /^Connecting to (?<address>\S+):(?<port>\d+) failed/, signal: 'refused', about: 'amf' },
    { match: /^Association terminated for AMF/, signal: 'association-ended', about: 'amf' },
    { match: /^AMF selection for UE\[\d+\] failed/, signal: 'slice-unserved', about: 'gnb', procedure: 'registration' },
    {
      match: /^Binding to (?<address>\S+):(?<port>\d+) failed\.? ?(?<reason>.*)/,
      signal: 'bind-failed',
      about: 'self',
    },
    { match: /^GTP\/UDP task could not be created\.? ?(?<reason>.*)/, signal: 'bind-failed', about: 'self' },
    {
      match:
        /^TUN (?:interface could not be setup\. |allocation failure \[|configuration failure \[)(?<reason>[^\].]*)/,
      signal: 'device-failed',
      about: 'self',
      by: 'ue',
      values: { device: 'its TUN interface' },
    },
    benign(/^SM cause received in PduSessionEstablishmentAccept/, 'the session was accepted, with one address family'),
  ],
  configFile: (nf) => `${nf}.yaml`,
};
