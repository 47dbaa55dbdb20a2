// What the kernel, C library, Go runtime, database drivers and service managers print, under any program.
import { benign, type Phrase } from './format';

const UNIT = String.raw`(?<unit>[\w@.-]+?)(?:\.service)?`;

export const SYSTEM_PHRASES: readonly Phrase[] = [
  benign(/Falling back to malloc for counters/, "MongoDB's driver prints this when it has no shared memory"),
  {
    match:
      /No suitable servers found|[Ss]erver selection (?:error|timeout)|:27017.*(?:refused|timeout)|MongoNetworkError/,
    signal: 'database-unreachable',
    about: 'mongodb',
  },
  { match: /MongoDB \S+ requires a CPU with AVX/, signal: 'startup-failed', about: 'mongodb' },
  {
    match: /listen (?:tcp|udp|sctp)\d? (?<address>\S*):(?<port>\d+): bind: (?<reason>[\w ]+)/,
    signal: 'bind-failed',
    about: 'self',
  },
  {
    match: /(?<reason>[Aa]ddress already in use|[Cc]annot assign requested address)/,
    signal: 'bind-failed',
    about: 'self',
  },
  {
    match: /(?:sctp|SCTP).*[Pp]rotocol not supported/,
    signal: 'module-missing',
    about: 'self',
    values: { module: 'sctp' },
  },
  { match: /yaml: (?:unmarshal errors|line (?<line>\d+))|yaml-cpp: error/, signal: 'config-invalid', about: 'self' },
  { match: /error while loading shared libraries: (?<module>[^:]+)/, signal: 'module-missing', about: 'self' },
  {
    match: /(?<reason>No space left on device|Too many open files|Cannot allocate memory)/i,
    signal: 'capacity-reached',
    about: 'self',
  },
  {
    match:
      /"https?:\/\/[^/"]+\/(?<service>n[\w-]+)\/[^"]*": dial tcp (?:(?<address>[\d.]+):(?<port>\d+))?.*connection refused/,
    signal: 'refused',
  },
  { match: /"https?:\/\/[^/"]+\/(?<service>n[\w-]+)\/[^"]*": (?:dial tcp|context deadline)/, signal: 'undelivered' },
  {
    match: /Out of memory: Killed process \d+ \((?<unit>[^)]+)/,
    signal: 'crash',
    values: { reason: 'the kernel killed it for lack of memory' },
  },
  { match: new RegExp(`^${UNIT}: Main process exited, code=(?:killed|dumped)`), signal: 'crash' },
  { match: new RegExp(`^${UNIT}: Main process exited, code=exited, status=[1-9]`), signal: 'startup-failed' },
  { match: new RegExp(`^${UNIT} exited with code 13[2-9]`), signal: 'crash' },
  { match: new RegExp(String.raw`^${UNIT} exited with code (?!0|130|143)\d`), signal: 'startup-failed' },
  {
    match: /^panic: |^fatal error: |Segmentation fault|\(core dumped\)|^terminate called|AddressSanitizer/,
    signal: 'crash',
    about: 'self',
  },
];

/** A line in no known format is looked at only if it has one of these words. */
export const ALARMING_WORDS =
  /error|fatal|panic|fail|refused|exited|killed|exception|dumped|fault|denied|terminate called|requires a CPU|malloc/i;
