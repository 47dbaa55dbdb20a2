// srsRAN: `stamp [LAYER   ] [L] text` in its log file, and bare sentences on its console.
import { type Entry, type LogFormat, levelOf } from '../format';

const LINE = /^(\d{4}-\d\d-\d\dT[\d:.]+) \[([\w -]+)\] \[([DIWE])\] /;
const CONSOLE = /^(?:srsRAN ERROR: |--== srsRAN|==== gNB started|N2: |Failed to (?:connect|bind) SCTP)/;

function parse(line: string): Entry | undefined {
  const match = LINE.exec(line);
  if (match) {
    const [head, stamp, layer = '', level = ''] = match;
    const element = /^(?:NAS|USIM|GW)/.test(layer) ? 'ue' : /^(?:NGAP|CU-|DU|SCTP|GNB)/.test(layer) ? 'gnb' : undefined;
    return { stamp, level: levelOf(level), text: line.slice(head.length), element };
  }
  if (!CONSOLE.test(line)) return undefined;
  const level = line.startsWith('srsRAN ERROR') ? 'fatal' : /fail/i.test(line) ? 'error' : 'info';
  return { stamp: undefined, level, text: line, element: 'gnb' };
}

export const srsran: LogFormat = {
  software: 'srsRAN',
  parse,
  phrases: [
    { quiet: true, match: /^==== gNB started/, signal: 'ready', about: 'self' },
    {
      quiet: true,
      match: /^Connected to AMF|^(?:Rx PDU|Received).*NGSetupResponse/,
      signal: 'completed',
      procedure: 'ng_setup',
    },
    { quiet: true, match: /^(?:Rx PDU|Received).*NGSetupFailure/, signal: 'failed', procedure: 'ng_setup' },
    { match: /NG Setup Procedure.* failed.*cause: "?(?<ngap>[\w:/-]+)/i, signal: 'failed', procedure: 'ng_setup' },
    {
      match: /NG Setup.* (?:timed out|timeout)/i,
      signal: 'failed',
      procedure: 'ng_setup',
      values: { unanswered: 'yes' },
    },
    {
      match: /Failed to (?:establish N2 TNL connection|connect) to AMF(?: on (?<address>\S+):(?<port>\d+))?/,
      signal: 'refused',
      about: 'amf',
    },
    { match: /CU-CP failed to connect to AMF/, signal: 'error' },
    {
      match: /Failed to bind (?:\w+ socket )?to (?<address>\S+):(?<port>\d+)\.?(?: Cause:)? ?(?<reason>.*)/,
      signal: 'bind-failed',
      about: 'self',
    },
    { match: /Invalid configuration detected/, signal: 'config-invalid', about: 'self' },
  ],
  configFile: (nf) => `${nf}.yaml`,
};
