// Open5GS: `MM/DD HH:MM:SS.mmm: [domain] LEVEL: text (source:line)`, with no year and no zone.
import { CORE_NFS } from '../../flows/nf';
import { benign, type LogFormat, levelOf, type Phrase, type SliceLists } from '../format';
import { sliceIn } from '../groups';

const LINE = /^(?:(\d\d\/\d\d \d\d:\d\d:\d\d\.\d+): )?\[[\w-]+\] (TRACE|DEBUG|INFO|WARNING|ERROR|FATAL): /;
const SLICE = String.raw`SST:(?<sst>\d+) SD:0x(?<sd>\w+)`;
const ROUTINE = 'Open5GS prints this in normal operation';
const SESSION = 'pdu_session_establishment';
const HEADINGS = [
  ['subscribed', 'Number of Subscribed'],
  ['requested', 'Number of Requested'],
  ['served', '(gNB)'],
] as const;

/** The AMF lists the subscribed, the requested and the gNB's slices, each under its own heading. */
function readSliceLists(messages: readonly string[]): SliceLists {
  const lists: SliceLists = {};
  let list: keyof SliceLists = 'requested';
  for (const message of messages) {
    list = HEADINGS.find(([, heading]) => message.includes(heading))?.[0] ?? list;
    const [, sst, sd] = /S_NSSAI\[SST:(\d+) SD:0x(\w+)/.exec(message) ?? [];
    const slice = sliceIn({ sst, sd });
    if (slice) lists[list] = [...(lists[list] ?? []), slice];
  }
  return lists;
}

const LIFE: readonly Phrase[] = [
  { quiet: true, match: /^Configuration: '(?<file>[^']+)'/, signal: 'started', about: 'self' },
  { quiet: true, match: /^[A-Z]+ initialize\.\.\.done/, signal: 'ready', about: 'self' },
  {
    quiet: true,
    match: /^(?:nghttp2|mhd|pfcp|ngap)_server\(\w*\) \[(?:https?:\/\/)?(?<address>[^\]]+)\]:(?<port>\d+)/,
    signal: 'listening',
    about: 'self',
  },
  { quiet: true, match: /^\[(?<instance>[\w-]+)\] NF registe?red \[Heartbeat/, signal: 'alive', about: 'nrf' },
  { quiet: true, match: /^SIG(?:TERM|INT) received/, signal: 'left', about: 'self' },
  {
    quiet: true,
    match: /^\[(?<nf>[A-Z]+)\] NFInstance associated \[(?<instance>[\w-]+)/,
    signal: 'alive',
    values: { names: 'yes' },
  },
  { quiet: true, match: /^PFCP associated/, signal: 'alive', about: 'pfcp-peer' },
  {
    match: /^(?:Failed to parse configuration file|cannot open file) ['`](?<file>[^'`]+)/,
    signal: 'config-invalid',
    about: 'self',
  },
  {
    match: /^(?:Scanner|Parser|Reader) error - (?:.*? at line (?<line>\d+))?/,
    signal: 'config-invalid',
    about: 'self',
  },
  { match: /^No (?<key>[\w.|]+):? in '(?<file>[^']+)'/, signal: 'config-invalid', about: 'self' },
  {
    match:
      /^(?<outdated>Please change the configuration file)|^Overlapping subnets|^CHECK CONFIGURATION: (?:No |upf\.)/,
    signal: 'config-invalid',
    about: 'self',
  },
  { match: /^cannot open log file : (?<file>\S+)/, signal: 'device-failed', about: 'self' },
  {
    match:
      /^(?:socket bind\(\d+\)|(?:udp|tcp|sctp)_server\(\)) \[(?<address>[^\]]+)\]:(?<port>\d+) failed(?: \(\d+:(?<reason>[^)]+))?/,
    signal: 'bind-failed',
    about: 'self',
  },
  { match: /^sctp_(?:bindx|server)\(\).* failed.*?(?:\(\d+:(?<reason>[^)]+)|$)/, signal: 'bind-failed', about: 'self' },
  {
    match: /^socket create\(\d+:\d+:132\) failed/,
    signal: 'module-missing',
    about: 'self',
    values: { module: 'sctp' },
  },
  {
    match: /^(?:ioctl|open)\(\) failed : dev\[(?<device>[^\]]+)\].*?\(\d+:(?<reason>[^)]+)/,
    signal: 'device-failed',
    about: 'self',
  },
  { match: /^(?:ogs_tun_set_ip|tun_open)\(dev:(?<device>[^)]+)\) failed/, signal: 'device-failed', about: 'self' },
  {
    match: /^Failed to (?:connect to server|parse DB URI) \[mongodb|^Cursor Failure|^mongoc_\w+\(\) failure/,
    signal: 'database-unreachable',
    about: 'mongodb',
  },
  { match: /^Failed to in\w+lize [A-Z]+|^Open5GS initialization failed/, signal: 'startup-failed', about: 'self' },
  { match: /Assertion `|should not be reached/, signal: 'crash', about: 'self' },
  { match: /^backtrace\(\) returned/, signal: 'error' },
];

const PEERS: readonly Phrase[] = [
  {
    match: /^Effective URL: https?:\/\/\[?(?<address>[^/]+?)\]?(?::(?<port>\d+))?\/(?<service>[\w-]+)\//,
    signal: 'unanswered',
  },
  {
    match:
      /Failed to connect to \[?(?<address>[\w.:-]+?)\]?(?: port |:)(?<port>\d+)\b.*(?:No route|unreachable|timed out|Timeout)/,
    signal: 'undelivered',
  },
  {
    match: /Failed to connect to \[?(?<address>[\w.:-]+?)\]?(?: port |:)(?<port>\d+)(?![\w.:]*:\d)/,
    signal: 'refused',
  },
  {
    match: /Could not resolve host:? (?<address>[\w.-]+)/,
    signal: 'undelivered',
    values: { reason: 'its name does not resolve' },
  },
  { match: /Retry (?:to )?registration with NRF/, signal: 'not-registered', about: 'nrf' },
  { match: /^\[(?<instance>[\w-]+)\] No heartbeat.*\.\.\/src\/nrf\//, signal: 'dropped' },
  { match: /\] No heartbeat/, signal: 'not-registered', about: 'nrf' },
  { match: /\(NF discover\) No (?:NF-Instance )?\[(?:(?<service>n[\w-]+)|(?<nf>[A-Z]+))/, signal: 'not-discovered' },
  { match: /Cannot discover \[(?:(?<service>n[\w-]+)|(?<nf>[A-Z]+))/, signal: 'not-discovered' },
  { match: /^No SEPP.*\[\w+\.5gc\.mnc(?<mnc>\d+)\.mcc(?<mcc>\d+)/, signal: 'plmn-foreign', about: 'self' },
  { match: /^PLMN-ID in NFProfile (?:update )?is not allowed/, signal: 'plmn-foreign', about: 'self' },
  { match: /^NF-Discover failed \[(?<http>\d+)/, signal: 'error-response', about: 'nrf' },
  {
    match: /No Reponse\. Give up!.* peer \[(?<address>[^\]]+)\]:(?<port>\d+)/,
    signal: 'unanswered',
    about: 'pfcp-peer',
  },
  {
    match:
      /^(?:Retry (?:to )?association with peer|No Heartbeat from \w+)(?: failed)?(?: \[(?<address>[^\]]+)\]:(?<port>\d+))?/,
    signal: 'unanswered',
    about: 'pfcp-peer',
  },
  { match: /No PFCP session \w+ response/, signal: 'unanswered', about: 'upf' },
  {
    match: /No associated UPF|^No UPFs are PFCP associated|No UPF available|^No suitable UPF/,
    signal: 'no-upf',
    about: 'upf',
  },
  {
    match: /^PFCP restoration|^Remote PFCP restarted|has already been restarted/,
    signal: 'restarted',
    about: 'pfcp-peer',
  },
  { match: /^PFCP Cause ?\[(?<pfcp>\d+)\] : Not Accepted/, signal: 'error-response', about: 'upf' },
  { match: /create_sm_context failed\(\) \[(?<http>\d+)/, signal: 'error-response', about: 'smf' },
  {
    match: /HTTP response error \[(?<http>\d+)\].*\/(?<service>n(?:ausf|udm|udr|pcf|nssf|smf|bsf))-handler/,
    signal: 'error-response',
  },
  { match: /(?:HTTP response error|Cannot find SU[CP]I) \[(?<http>\d{3})\]/, signal: 'error-response' },
];

const SUBSCRIBERS: readonly Phrase[] = [
  { quiet: true, match: /^\[imsi-\d+\] Registration complete/, signal: 'completed', procedure: 'registration' },
  {
    quiet: true,
    match: /^UE SUPI\[[\w-]+\] DNN\[(?<dnn>[^\]]*)\] IPv4/,
    signal: 'completed',
    procedure: SESSION,
    values: { early: 'yes' },
  },
  {
    quiet: true,
    match: new RegExp(String.raw`^UE SUPI\[[\w-]+\] DNN\[(?<dnn>[^\]]*)\].*? S_NSSAI\[${SLICE}`),
    signal: 'requested',
    procedure: SESSION,
  },
  { quiet: true, match: /^\[imsi-\d+\] Deregistration request/, signal: 'requested', procedure: 'deregistration' },
  { match: /Registration reject \[(?<mm>\d+)/, signal: 'failed', procedure: 'registration' },
  { match: /Service reject(?: \[(?<mm>\d+))?/, signal: 'failed', procedure: 'service_request' },
  { match: /\] Authentication reject/, signal: 'failed', procedure: 'registration', stage: 'authentication' },
  { match: /Security mode reject : Cause\[(?<mm>\d+)/, signal: 'failed', procedure: 'registration', stage: 'security' },
  { match: /PDU session establishment reject|\] DL NAS transport/, signal: 'failed', procedure: SESSION },
  { match: /^NG-Setup failure:/, signal: 'failed', procedure: 'ng_setup' },
  { match: /Cannot find Served TAI\. Check|PLMN-ID is foreign/, signal: 'area-unserved', procedure: 'ng_setup' },
  { match: /Cannot find S_NSSAI\. Check/, signal: 'slice-unserved', about: 'amf', procedure: 'ng_setup' },
  { match: /Cannot find Served TAI\[PLMN_ID:\w+,TAC:(?<tac>\d+)/, signal: 'area-unserved', procedure: 'registration' },
  { match: /^Rejected by PLMN-ID access control/, signal: 'plmn-foreign', about: 'self', procedure: 'registration' },
  { match: /Cannot find SUPI in DB/, signal: 'subscriber-unknown', by: 'udr' },
  {
    match:
      /No Slice in Subscription DB|No Default S-NSSAI|No Session-AMBR|No UE-AMBR|No dnnConfigurations|No AccessAndMobilitySubscriptionData|Cannot find SUPI\[.* in DB/,
    signal: 'subscriber-incomplete',
  },
  { match: /Authentication failure ?(?:\(MAC failure\)|\[20\])|\] MAC failure/, signal: 'key-mismatch' },
  { match: /Re-synch MAC failed/, signal: 'key-mismatch', values: { resync: 'yes' } },
  { match: /Too many authentication synch failures/, signal: 'sqn-stuck' },
  {
    match: /Authentication failure ?(?:\(Synch failure|\[21\])/,
    signal: 'ue-protocol',
    cause: { protocol: '5GMM', code: 21 },
  },
  {
    match: /Authentication failure ?(?:\(Non-5GS|\[26\])/,
    signal: 'key-mismatch',
    cause: { protocol: '5GMM', code: 26 },
  },
  {
    match:
      /^MAC-tag not matched|^(?:Invalid )?HNET PKI Value|^Scheme Not Matched|^parse_scheme_output|^No memory for udm_ue->supi/,
    signal: 'suci-undecodable',
    by: 'udm',
  },
  { match: /^ogs_pem_decode_\w+\[(?<file>[^\]]+)\] failed/, signal: 'suci-key-invalid', by: 'udm' },
  { match: /cannot be bypassed with NIA0/, signal: 'algorithm-refused', values: { integrity: '0' } },
  { match: /^No Allowed-NSSAI|^Cannot find Requested NSSAI/, signal: 'slice-refused', more: readSliceLists },
  {
    match: new RegExp(String.raw`Cannot find NSI by S-NSSAI ?\[${SLICE}`),
    signal: 'slice-unserved',
    about: 'nssf',
    procedure: SESSION,
  },
  { match: /(?:DNN "(?<dnn>[^"]*)"|DNN) Not Supported OR Not Subscribed/, signal: 'dnn-refused', procedure: SESSION },
  { match: /Cannot find subnet \[family:\d+, dnn:(?<dnn>[^\]]*)/, signal: 'no-subnet', about: 'self' },
  {
    match:
      /All IP addresses in all subnets are occupied|All dynamic addresses are occupied|No IP addresses available|^No resources available|^ogs_pfcp_ue_ip_alloc\(\) failed/,
    signal: 'pool-exhausted',
    about: 'self',
  },
  {
    match:
      /Maximum number of (?<pool>[\w ]+?)(?:\[\d+\])? reached|(?:Could not|Failed to) allocate (?<context>\w+ (?:context|object)) from pool|^ogs_pool_\w*alloc\(\) failed/,
    signal: 'capacity-reached',
    about: 'self',
  },
  {
    match:
      /^(?:NAS MAC verification failed|Non cleartext IEs|Cannot decode NGAP|No Mobile Identity)|Retransmission.* failed\. Stop/,
    signal: 'ue-protocol',
  },
  { match: /^\[DROP\] Cannot find subnet|^ogs_(?:tun_)?write\(\) failed/, signal: 'user-plane', about: 'upf' },
];

const NOISE: readonly Phrase[] = [
  benign(/^No (?:diameter|GTP-C) configuration/, 'a 5G-only core needs none'),
  benign(/^Unknown PCO ID/, 'the phone asked for an optional item that the SMF skips'),
  benign(/has already been (?:associated|added|allocated)/, 'both ends set the same thing up at once'),
  benign(/^Invalid packet \[IP version:6/, 'a phone sent IPv6 router solicitations on an IPv4 session'),
  benign(/^Unknown TLV type/, 'a vendor-specific element was skipped'),
  benign(
    /\(NRF-notify\) Not found|^Subscription notification failed/,
    'an NF was told of an instance that it never used',
  ),
  benign(
    /^(?:UnRef NF EndPoint|Try to discover|OLD Session)|OLD UE Context Release|Holding (?:old )?NG [Cc]ontext/,
    ROUTINE,
  ),
];

export const open5gs: LogFormat = {
  software: 'Open5GS',
  parse(line) {
    const match = LINE.exec(line);
    if (!match) return line.startsWith('Open5GS daemon') ? { stamp: undefined, level: 'info', text: line } : undefined;
    const source = line.lastIndexOf('../src/');
    const folder = source === -1 ? '' : line.slice(source + 7, line.indexOf('/', source + 7));
    const element = CORE_NFS.includes(folder) ? folder : undefined;
    return { stamp: match[1], level: levelOf(match[2] ?? ''), text: line.slice(match[0].length), element };
  },
  phrases: [...NOISE, ...LIFE, ...SUBSCRIBERS, ...PEERS],
  configFile: (nf) => `${nf}.yaml`,
};
