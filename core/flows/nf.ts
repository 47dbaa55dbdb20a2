// What the elements of a 5G core need from each other (TS 23.501, clause 6.2; TS 23.502, clause 4).

/** The elements that each one calls while it serves a subscriber, in the order that it first needs them. */
const CALLS: Readonly<Record<string, readonly string[]>> = {
  ue: ['gnb'],
  gnb: ['amf'],
  amf: ['ausf', 'udm', 'pcf', 'nssf', 'smf'],
  smf: ['udm', 'pcf', 'chf', 'upf'],
  ausf: ['udm'],
  udm: ['udr'],
  pcf: ['udr', 'bsf'],
  udr: ['mongodb', 'mysql'],
};

/** Every SBI call can pass through these, or be looked up in them. */
export const PLUMBING: readonly string[] = ['scp', 'nrf'];

export const CORE_NFS: readonly string[] = [
  'amf',
  'smf',
  'upf',
  'ausf',
  'udm',
  'udr',
  'pcf',
  'nssf',
  'nrf',
  'scp',
  'bsf',
  'sepp',
  'chf',
  'nef',
];

/** Open5GS installs these beside the NFs. They serve 4G alone. */
export const EPC_NODES: readonly string[] = ['mme', 'hss', 'pcrf', 'sgwc', 'sgwu'];

/** Everything that a restart can be proposed for. */
export const RESTARTABLE: readonly string[] = [...CORE_NFS, 'mongodb', 'mysql', 'gnb'];

export function calledBy(nf: string): readonly string[] {
  return CALLS[nf] ?? [];
}

/** An SMF asks a BSF only to pick the PCF that a phone already has, and a PCF asks for the AMF only to watch its status. */
export function doesWithout(nf: string | null, other: string | null): boolean {
  return (nf === 'smf' && other === 'bsf') || (nf === 'pcf' && other === 'amf');
}

/** Whether `nf` waits on `other`, directly or through others. */
export function dependsOn(nf: string, other: string): boolean {
  if (nf === other) return false;
  if (PLUMBING.includes(other)) return nf !== 'nrf' && nf !== 'upf' && nf !== 'mongodb';
  return nf === 'scp'
    ? other !== 'gnb' && other !== 'ue'
    : calledBy(nf).some((next) => next === other || needs(next, other));
}

function needs(nf: string, other: string): boolean {
  return calledBy(nf).some((next) => next === other || needs(next, other));
}

/** How many hops lie between the phone and `nf`, by the longest way. */
export function depthOf(nf: string | null): number {
  if (nf === null) return 0;
  const callers = Object.keys(CALLS).filter((caller) => calledBy(caller).includes(nf));
  return PLUMBING.includes(nf) ? 8 : Math.max(-1, ...callers.map(depthOf)) + 1;
}

const LABELS: Readonly<Record<string, string>> = {
  gnb: 'gNB',
  n3iwf: 'N3IWF',
  mongodb: 'MongoDB server',
  mysql: 'MySQL server',
};

/** The name as engineers write it. A router's host name stays as it is. */
export function nfLabel(nf: string | null | undefined): string {
  return nf ? (LABELS[nf] ?? (/^[a-z_]{2,8}$/.test(nf) ? nf.toUpperCase() : nf)) : 'peer';
}

const CONSUMERS: Readonly<Record<string, string>> = {
  'nausf-auth': 'amf',
  'nudm-ueau': 'ausf',
  'nsmf-pdusession': 'amf',
  'npcf-am-policy-control': 'amf',
  'npcf-smpolicycontrol': 'smf',
  'nbsf-management': 'pcf',
  'nnssf-nsselection': 'amf',
};

/** Who makes this request, where the standard leaves only one choice. */
export function consumerOf(service: string | undefined, path: string): string | undefined {
  if (service === 'nudr-dr') return path.includes('/subscription-data/') ? 'udm' : 'pcf';
  if (/\/(sm-data|smf-registrations)\b/.test(path)) return 'smf';
  if (service?.startsWith('nudm-') && /\/(am-data|smf-select-data|amf-3gpp-access|nssai)\b/.test(path)) return 'amf';
  if (path.includes('/n1-n2-messages')) return 'smf';
  return service === undefined ? undefined : CONSUMERS[service];
}
