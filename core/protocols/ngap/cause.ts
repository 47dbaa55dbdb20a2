// TS 38.413, clause 9.3.1.2.
import { Malformed } from '../malformed';
import type { PerReader } from './per';

export interface NgapCause {
  readonly group: string;
  readonly value: number;
  readonly name: string;
}

/** `root` is how many values came before the ASN.1 extension marker, and `bits` what one of them takes. */
const GROUPS: readonly { group: string; root: number; bits: number; names: readonly string[] }[] = [
  {
    group: 'radioNetwork',
    root: 45,
    bits: 6,
    names: [
      'unspecified',
      'txnrelocoverall-expiry',
      'successful-handover',
      'release-due-to-ngran-generated-reason',
      'release-due-to-5gc-generated-reason',
      'handover-cancelled',
      'partial-handover',
      'ho-failure-in-target-5GC-ngran-node-or-target-system',
      'ho-target-not-allowed',
      'tngrelocoverall-expiry',
      'tngrelocprep-expiry',
      'cell-not-available',
      'unknown-targetID',
      'no-radio-resources-available-in-target-cell',
      'unknown-local-UE-NGAP-ID',
      'inconsistent-remote-UE-NGAP-ID',
      'handover-desirable-for-radio-reason',
      'time-critical-handover',
      'resource-optimisation-handover',
      'reduce-load-in-serving-cell',
      'user-inactivity',
      'radio-connection-with-ue-lost',
      'radio-resources-not-available',
      'invalid-qos-combination',
      'failure-in-radio-interface-procedure',
      'interaction-with-other-procedure',
      'unknown-PDU-session-ID',
      'unknown-qos-flow-ID',
      'multiple-PDU-session-ID-instances',
      'multiple-qos-flow-ID-instances',
      'encryption-and-or-integrity-protection-algorithms-not-supported',
      'ng-intra-system-handover-triggered',
      'ng-inter-system-handover-triggered',
      'xn-handover-triggered',
      'not-supported-5QI-value',
      'ue-context-transfer',
      'ims-voice-eps-fallback-or-rat-fallback-triggered',
      'up-integrity-protection-not-possible',
      'up-confidentiality-protection-not-possible',
      'slice-not-supported',
      'ue-in-rrc-inactive-state-not-reachable',
      'redirection',
      'resources-not-available-for-the-slice',
      'ue-max-integrity-protected-data-rate-reason',
      'release-due-to-cn-detected-mobility',
      'n26-interface-not-available',
      'release-due-to-pre-emption',
      'multiple-location-reporting-reference-ID-instances',
      'rsn-not-available-for-the-up',
      'npn-access-denied',
      'cag-only-access-denied',
      'insufficient-ue-capabilities',
      'redcap-ue-not-supported',
    ],
  },
  { group: 'transport', root: 2, bits: 1, names: ['transport-resource-unavailable', 'unspecified'] },
  {
    group: 'nas',
    root: 4,
    bits: 2,
    names: ['normal-release', 'authentication-failure', 'deregister', 'unspecified', 'uE-not-in-PLMN-serving-area'],
  },
  {
    group: 'protocol',
    root: 7,
    bits: 3,
    names: [
      'transfer-syntax-error',
      'abstract-syntax-error-reject',
      'abstract-syntax-error-ignore-and-notify',
      'message-not-compatible-with-receiver-state',
      'semantic-error',
      'abstract-syntax-error-falsely-constructed-message',
      'unspecified',
    ],
  },
  {
    group: 'misc',
    root: 6,
    bits: 3,
    names: [
      'control-processing-overload',
      'not-enough-user-plane-processing-resources',
      'hardware-failure',
      'om-intervention',
      'unknown-PLMN-or-SNPN',
      'unspecified',
    ],
  },
];

export function readCause(per: PerReader): NgapCause {
  const choice = GROUPS[per.bits(3)];
  if (!choice) throw new Malformed('NGAP cause group');
  const value = per.flag() ? choice.root + per.bits(7) : per.bits(choice.bits);
  return { group: choice.group, value, name: choice.names[value] ?? `value ${value}` };
}
