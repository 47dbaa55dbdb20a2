// OpenAirInterface: `[stamp] [logger] [level] text`. Releases before 1.5 put `[NF]` before the logger.
import { benign, type LogFormat, levelOf } from '../format';
import { nfNamed } from './free5gc';
import { isUeransims } from './ueransim';

const LINE =
  /^\[(\d{4}-\d\d-\d\d[ T][\d:.]+)\] (?:\[(\w+) *\] )?\[([\w -]+)\] \[(trace|debug|info|start|warn|warning|error|critical) *\] ?/;
const SESSION = 'pdu_session_establishment';

export const oai: LogFormat = {
  software: 'OAI',
  parse(line) {
    const match = LINE.exec(line);
    if (!match || isUeransims(line)) return undefined;
    const [head, stamp, nf, logger = '', level = ''] = match;
    const element = nfNamed(nf) ?? nfNamed(logger.split('_')[0]) ?? (logger.startsWith('spgwu') ? 'upf' : undefined);
    return { stamp, level: levelOf(level), text: line.slice(head.length), element };
  },
  phrases: [
    benign(
      /^Could not set schedparam|^IE \w+ is not available|^No SelMode available|^IMEISV: Bits|^Encode MaskedIMEISV/,
      'OAI prints this in normal operation',
    ),
    benign(/Could not get JSON content/i, 'a 204 has no body to parse'),
    { quiet: true, match: /^Received terminate message/, signal: 'left', about: 'self' },
    { quiet: true, match: /^Options parsed/, signal: 'started', about: 'self' },
    { quiet: true, match: /^Reading NF configuration from (?<file>\S+)/, signal: 'started', about: 'self' },
    { quiet: true, match: /^HTTP\/?\d server started/i, signal: 'ready', about: 'self' },
    {
      quiet: true,
      match: /^UE \(IMSI (?<supi>\d+),.* has been registered/,
      signal: 'completed',
      procedure: 'registration',
    },
    { quiet: true, match: /^Received [Rr]egistration [Cc]omplete/, signal: 'completed', procedure: 'registration' },
    {
      quiet: true,
      match: /^\| +\d+ ?\| +5GMM-REGISTERED ?\| +(?<supi>\d+)/,
      signal: 'completed',
      procedure: 'registration',
    },
    { quiet: true, match: /^PDU_SESSION_ESTABLISHMENT_ACCEPT/, signal: 'completed', procedure: SESSION },
    {
      quiet: true,
      match: /^PDU_SESSION_ESTABLISHMENT_REJECT|^Create N1 SM Container, PDU Session Establishment Reject/,
      signal: 'failed',
      procedure: SESSION,
    },
    {
      quiet: true,
      match: /^Received [Ss]ecurity [Mm]ode [Rr]eject/,
      signal: 'failed',
      procedure: 'registration',
      stage: 'security',
    },
    {
      quiet: true,
      match: /^(?:Encoding|Create|Send) Registration ?Reject/i,
      signal: 'failed',
      procedure: 'registration',
    },
    { quiet: true, match: /^Received [Aa]uthentication [Ff]ailure/, signal: 'ue-protocol' },
    { quiet: true, match: /^Received N4 ASSOCIATION SETUP RESPONSE/, signal: 'alive', about: 'upf' },
    { match: /No common PLMN between gNB and AMF/, signal: 'area-unserved', procedure: 'ng_setup' },
    { match: /AuthenticationSubscription no data|No entry for|User Not Found/i, signal: 'subscriber-unknown' },
    { match: /MAC failure|Authentication failed/i, signal: 'key-mismatch' },
    {
      match: /No UPF available|UPF could not|UPF selection failed|UPF graph is empty/i,
      signal: 'no-upf',
      about: 'upf',
    },
    { match: /HEARTBEAT PROCEDURE FAILED/, signal: 'unanswered', about: 'upf' },
    { match: /Could not get response from (?<nf>[A-Z]{3,4})\b/, signal: 'unanswered' },
    { match: /NF (?:Instance )?[Rr]egistration.*(?:fail|could not)/, signal: 'not-registered', about: 'nrf' },
    { match: /(?<nf>[A-Z]{3,4}) Selection, no \w+ candidate/, signal: 'not-discovered' },
    { match: /Could not get PAA|No (?:more )?free IP/i, signal: 'pool-exhausted', about: 'self' },
    { match: /unknown requested DNN|DNN .*not (?:supported|configured)/i, signal: 'no-subnet', about: 'self' },
    {
      match: /Could not parse YAML|Validation of .* not successful|Reading the configuration failed/i,
      signal: 'config-invalid',
      about: 'self',
    },
    {
      match: /Can't connect to MySQL|error occurred when connecting to (?:MySQL|db)/i,
      signal: 'database-unreachable',
      about: 'mysql',
    },
  ],
  configFile: () => 'config.yaml',
};
