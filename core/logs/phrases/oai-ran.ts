// What OpenAirInterface's gNB and UE print.
import { type Phrase, SESSION } from '../phrase';

export const OAI_RAN: readonly Phrase[] = [
  {
    id: 'oai-ran.associated',
    seen: '2024.w12',
    match: /NGAP_REGISTER_GNB_CNF: associated AMF [1-9]/,
    samples: ['[gNB 0] Received NGAP_REGISTER_GNB_CNF: associated AMF 1'],
    signal: 'completed',
    procedure: 'ng_setup',
  },
  {
    id: 'oai-ran.session',
    seen: '2024.w12',
    match: /^pdusession_setup_resp_p: pdusession ID/,
    samples: ['pdusession_setup_resp_p: pdusession ID 1, gnb_addr 10.0.0.2, SIZE 4'],
    signal: 'completed',
    procedure: SESSION,
  },
  {
    id: 'oai-ran.no-association',
    seen: '2024.w12',
    match: /^Received unsuccessful result for SCTP association/,
    samples: ['Received unsuccessful result for SCTP association (3), instance 0, cnx_id 1'],
    signal: 'undelivered',
    about: 'amf',
  },
  {
    id: 'oai-ran.shutdown',
    seen: '2024.w12',
    match: /^Received SCTP SHUTDOWN EVENT/,
    samples: ['Received SCTP SHUTDOWN EVENT'],
    signal: 'association-ended',
    about: 'amf',
  },
  {
    id: 'oai-ran.no-amf',
    seen: '2024.w12',
    match: /^No AMF is associated to the gNB/,
    samples: ['No AMF is associated to the gNB'],
    signal: 'undelivered',
    about: 'amf',
  },
  {
    id: 'oai-ran.bind',
    seen: '2024.w12',
    match: /^failed to bind socket: (?<address>\S+) (?<port>\d+)/,
    samples: ['failed to bind socket: 10.0.0.2 2152'],
    signal: 'bind-failed',
    about: 'self',
  },
  {
    id: 'oai-ran.no-radio',
    seen: '2024.w12',
    match: /^No USRP Device Found/,
    samples: ['No USRP Device Found.'],
    signal: 'device-failed',
    about: 'self',
    values: { device: 'its radio' },
  },
];
