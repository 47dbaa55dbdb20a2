import type { Origin } from '../capture/packet';
import { sliceOf } from '../protocols/identities';
import { memberOf, textOf } from '../protocols/sbi/body';
import type { Service } from '../protocols/sbi/services';
import type { Peer } from './peers';
import type { Procedure } from './procedure';
import type { Subscriber } from './subscribers';

/** The requests whose bodies or results say something beyond success and failure. */
export type Step =
  | 'authenticate'
  | 'confirm'
  | 'vector'
  | 'credentials'
  | 'enrol'
  | 'subscription'
  | 'access-policy'
  | 'select-slice'
  | 'create-session'
  | 'transfer'
  | 'profile'
  | 'status-notice'
  | 'discover'
  | 'other';

export interface SbiCall {
  readonly origin: Origin;
  readonly server: Peer;
  readonly path: string;
  readonly service: Service | undefined;
  readonly step: Step;
  subscriber: Subscriber | undefined;
  /** The created resource that it acts on, such as an SM context. */
  resource: string | undefined;
  procedure: Procedure | undefined;
}

/** By service, the resources of TS 29.502, 29.503, 29.505, 29.507, 29.509, 29.510, 29.518 and 29.531. */
const STEPS: Readonly<Record<string, readonly (readonly [RegExp, Step])[]>> = {
  'nausf-auth': [
    [/\/ue-authentications\/?$/, 'authenticate'],
    [/\/(5g-aka-confirmation|eap-session)$/, 'confirm'],
  ],
  'nudm-ueau': [[/\/generate-auth-data$/, 'vector']],
  'nudm-uecm': [[/\/amf-(non-)?3gpp-access$/, 'enrol']],
  'nudm-sdm': [[/\/(am-data|smf-select-data|nssai)(\?|$)/, 'subscription']],
  'nudr-dr': [
    [/\/authentication-subscription(\?|$)/, 'credentials'],
    [/\/provisioned-data\/(am-data|smf-selection-subscription-data)(\?|$)/, 'subscription'],
  ],
  'npcf-am-policy-control': [[/\/policies\/?$/, 'access-policy']],
  'nnssf-nsselection': [[/./, 'select-slice']],
  'nsmf-pdusession': [[/\/sm-contexts\/?$/, 'create-session']],
  'namf-comm': [[/\/n1-n2-messages$/, 'transfer']],
  'nnrf-nfm': [
    [/\/nf-instances\/[^/?]+$/, 'profile'],
    [/notify/i, 'status-notice'],
  ],
  'nnrf-disc': [[/./, 'discover']],
};

export function stepOf(service: Service | undefined, path: string): Step {
  for (const [pattern, step] of (service && STEPS[service.name]) ?? []) if (pattern.test(path)) return step;
  return 'other';
}

/** A query parameter, which for structured values is JSON (TS 29.500, clause 5.2.10). */
export function parameterOf(path: string, name: string): string | undefined {
  const query = path.indexOf('?');
  return query === -1 ? undefined : (new URLSearchParams(path.slice(query)).get(name) ?? undefined);
}

export function sliceInJson(snssai: unknown): string | undefined {
  const [sst, sd] = [memberOf(snssai, 'sst'), textOf(snssai, 'sd')];
  if (typeof sst !== 'number') return undefined;
  return sd && /^(0x)?[0-9a-f]{1,6}$/i.test(sd) ? sliceOf(sst, Number.parseInt(sd, 16)) : sliceOf(sst);
}

/** The first S-NSSAI in some JSON text, without parsing the rest. */
export function sliceInText(json: string): string | undefined {
  const object = /\{[^{}]*"sst"[^{}]*\}/.exec(json)?.[0] ?? '';
  const sst = /"sst"\s*:\s*(\d+)/.exec(object)?.[1];
  return sst === undefined ? undefined : sliceInJson({ sst: Number(sst), sd: /"sd"\s*:\s*"(\w*)"/.exec(object)?.[1] });
}

export function sliceInQuery(path: string): string | undefined {
  const query = path.indexOf('?');
  return query === -1 ? undefined : sliceInText([...new URLSearchParams(path.slice(query)).values()].join(' '));
}
