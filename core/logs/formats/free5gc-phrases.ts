// What free5GC's NFs print. SD-Core is a fork of it, and prints much the same.
import { benign, type Phrase } from '../format';

const SESSION = 'pdu_session_establishment';
const SELECTION = String.raw`DNN\[(?<dnn>[^\]]*)\] S-NSSAI\[sst: (?<sst>\d+) sd: (?<sd>\w*)`;
const NO_ANSWER = 'server no response|connection refused|no route to host|deadline exceeded|i/o timeout|no such host';

export const FREE5GC_PHRASES: readonly Phrase[] = [
  benign(/Certificate verify: x509/, 'the NRF logs this for its own test certificate, and issues the token anyway'),
  benign(
    /^nsiInformation is still nil|^No TA .* in NSSF configuration|Integrity NIA0 is emergency|^Select new NgKsi|Error while adding DNS/,
    'free5GC prints this in normal operation',
  ),
  benign(/^Deregister NF instance (?:Error|Failed)/i, 'it came while the NF was shutting down'),
  benign(/fail to send CDR/, 'no procedure waits on charging records'),

  { quiet: true, match: /^Terminating [A-Z]{3,4}\.\.\./, signal: 'left', about: 'self' },
  { quiet: true, match: /^Read config from \[(?<file>[^\]]+)/, signal: 'started', about: 'self' },
  { quiet: true, match: /^(?:[Ss]erver started|UPF started|Start SBI server)/, signal: 'ready', about: 'self' },
  {
    quiet: true,
    match: /^(?:Binding addr: \[|Listen on )(?<address>[\d.]+):(?<port>\d+)/,
    signal: 'listening',
    about: 'self',
  },
  {
    quiet: true,
    match: /^Received PFCP Association Setup Accepted Response|^UPF\(.*\) setup association/,
    signal: 'alive',
    about: 'upf',
  },
  { quiet: true, match: /^[Hh]andle Registration Complete/, signal: 'completed', procedure: 'registration' },
  { quiet: true, match: /^[Ss]end NG-Setup response/, signal: 'completed', procedure: 'ng_setup' },
  {
    quiet: true,
    match: /^Received PFCP Session Establishment Accepted|^[Ss]end PDU Session Resource Setup Request/,
    signal: 'completed',
    procedure: SESSION,
  },
  { quiet: true, match: /^[Ss]end Registration Reject/, signal: 'failed', procedure: 'registration' },
  {
    quiet: true,
    match: /^[Ss]end Authentication Reject/,
    signal: 'failed',
    procedure: 'registration',
    stage: 'authentication',
  },
  {
    quiet: true,
    match: /^[Hh]andle Security Mode Reject/,
    signal: 'failed',
    procedure: 'registration',
    stage: 'security',
  },
  { quiet: true, match: /^[Ss]end Service Reject/, signal: 'failed', procedure: 'service_request' },
  { quiet: true, match: /^[Ss]end NG-Setup failure/, signal: 'failed', procedure: 'ng_setup' },
  { quiet: true, match: /^PFCP Association not yet Established/, signal: 'no-upf', about: 'upf' },
  { quiet: true, match: /^5G AKA confirmation failed/, signal: 'key-mismatch' },
  { quiet: true, match: /^403 forbidden: serving network NOT AUTHORIZED/i, signal: 'plmn-foreign', about: 'self' },
  { quiet: true, match: /^\| 404 \|.*\/authentication-subscription/, signal: 'subscriber-unknown' },
  { quiet: true, match: /^\| 200 \|.*\/nnrf-disc\/.*target-nf-type=(?<nf>\w+)/, signal: 'discovered' },
  {
    quiet: true,
    match: /^\| 5\d\d \|.*POST +\| \/nsmf-pdusession\/v1\/sm-contexts \|/,
    signal: 'failed',
    procedure: SESSION,
  },
  { quiet: true, match: /^\| (?<http>[45]\d\d) \|.*\| \/(?<service>n[\w-]+)\//, signal: 'error-response' },

  { match: /(?<outdated>config version is) \[/, signal: 'config-invalid', about: 'self' },
  {
    match:
      /^[Ii]nvalid (?<key>[\w.]+): (?:(?<outdated>non zero value required)|.*should be|.*does not validate)|PLEASE REFER TO SAMPLE CONFIG|[Cc]onfig validate Error|^ReadConfig \[|yaml: /,
    signal: 'config-invalid',
    about: 'self',
  },
  {
    match: /open Gtp5g|gtp5g version|gtp5g device named|Gtp5gDevice\w+ fail/i,
    signal: 'module-missing',
    about: 'self',
    values: { module: 'gtp5g' },
  },
  {
    match: /^Failed to listen: protocol not supported/i,
    signal: 'module-missing',
    about: 'self',
    values: { module: 'sctp' },
  },
  { match: /^Failed to listen: (?<reason>.*)/i, signal: 'bind-failed', about: 'self' },

  {
    match:
      /^Failed to setup an association with UPF ?\[(?<address>[^\]]+)|^PFCP Heartbeat error|^Sending PFCP Session \w+ Request.* error/,
    signal: 'unanswered',
    about: 'upf',
  },
  { match: /RecoveryTimeStamp has been updated/, signal: 'restarted', about: 'upf' },
  { match: /upf do not associate with smf/, signal: 'no-upf', about: 'upf' },
  { match: /cause\[(?<pfcp>\d+)\] if not request accepted/, signal: 'error-response', about: 'upf' },
  { match: /register to NRF (?:Error|failed)|send register NFInstance error/i, signal: 'not-registered', about: 'nrf' },
  { match: /can ?not select an? (?<nf>[A-Z]{3,4}) |^(?<service>UDM) discovery failed/, signal: 'not-discovered' },
  {
    match: new RegExp(`^Nausf_UEAU Authenticate Request Error.*(?:${NO_ANSWER})`),
    signal: 'unanswered',
    about: 'ausf',
    procedure: 'registration',
  },
  {
    match: new RegExp(`^CreateSmContextRequest Error.*(?:${NO_ANSWER})`),
    signal: 'unanswered',
    about: 'smf',
    procedure: SESSION,
  },
  {
    match: new RegExp(`^AM Policy Control Create Error.*(?:${NO_ANSWER})`),
    signal: 'unanswered',
    about: 'pcf',
    procedure: 'registration',
  },
  {
    match: /^Nausf_UEAU Authenticate Request (?:Error|Failed)/,
    signal: 'failed',
    procedure: 'registration',
    stage: 'identification',
  },

  { match: /^QueryAuthSubsDataProcedure err: (?:Data|User) not found/i, signal: 'subscriber-unknown' },
  {
    match: /^(?:Nil (?:PermanentKey|SequenceNumber|Op)|(?:k|opc?)Str length is)|^Unable to derive OPC/,
    signal: 'subscriber-incomplete',
  },
  { match: /^Authentication Failure Cause: Mac Failure|^HRES\* Validation Failure/i, signal: 'key-mismatch' },
  { match: /^Re-Sync MAC failed/, signal: 'key-mismatch', values: { resync: 'yes' } },
  { match: /^Authentication Failure Cause: Non-5G/i, signal: 'key-mismatch', cause: { protocol: '5GMM', code: 26 } },
  { match: /consecutive Synch Failure/, signal: 'sqn-stuck' },
  { match: /Cause: Synch Failure/, signal: 'ue-protocol', cause: { protocol: '5GMM', code: 21 } },
  { match: /^suciToSupi error/, signal: 'suci-undecodable', by: 'udm' },
  { match: /^Select security algorithm failed/, signal: 'algorithm-refused' },
  {
    match: /^NG-Setup failure: (?:Cannot find Served TAI|No supported TA)/,
    signal: 'area-unserved',
    procedure: 'ng_setup',
  },
  { match: /tracking area not allowed/i, signal: 'area-unserved', procedure: 'registration' },
  {
    match:
      /^RequestedNssai\[.*is not supported by AMF|Requested Nssai of UE failed|^S-NSSAI\[.*is not allowed for access type/,
    signal: 'slice-refused',
  },
  {
    match: /DNN\[(?<dnn>[^\]]*)\] is not supported or not subscribed in the slice/,
    signal: 'dnn-refused',
    procedure: SESSION,
  },
  {
    match: /^S-NSSAI\[sst: (?<sst>\d+), sd: (?<sd>\w*)\] DNN\[(?<dnn>[^\]]*)\] not matched DNN Config/,
    signal: 'no-subnet',
    about: 'self',
  },
  { match: new RegExp(`^Can't find UPF with ${SELECTION}`), signal: 'no-subnet', about: 'self' },
  { match: new RegExp(`^UE IP pool exhausted for ${SELECTION}`), signal: 'pool-exhausted', about: 'self' },
  {
    match: /^PDUSessionSMContextCreate err|Establishment Request is rejected by SMF|^Select SMF failed/,
    signal: 'failed',
    procedure: SESSION,
  },
  {
    match: /NAS MAC verification failed|state mismatch|NgKSI Already In Use|expires, retransmit/,
    signal: 'ue-protocol',
  },
  {
    match: /^[A-Z]+ (?:Cli )?Run [Ee]rror(?!.*(?:bind|mongo|server selection))/,
    signal: 'startup-failed',
    about: 'self',
  },
];
