// What a request's path says, apart from whose it is.
import { type Service, serviceOf, templateOf } from '../protocols/sbi/services';
import { consumerOf } from './nf';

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

/** By service, the resources of TS 29.502, 29.503, 29.505, 29.507, 29.509, 29.510, 29.518 and 29.531. */
const STEPS: Readonly<Record<string, readonly (readonly [RegExp, Step])[]>> = {
  'nausf-auth': [
    [/\/ue-authentications\/?$/, 'authenticate'],
    [/\/(5g-aka-confirmation|eap-session)$/, 'confirm'],
  ],
  'nudm-ueau': [[/\/generate-auth-data$/, 'vector']],
  'nudm-uecm': [[/\/amf-(non-)?3gpp-access$/, 'enrol']],
  'nudm-sdm': [[/\/(am-data|smf-select-data|nssai)$/, 'subscription']],
  'nudr-dr': [
    [/\/authentication-subscription$/, 'credentials'],
    [/\/provisioned-data\/(am-data|smf-selection-subscription-data)$/, 'subscription'],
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

const INCIDENTAL = /callback|notif|subscriptions|\/(release|delete|auth-events|authentication-status)(\/|$)/i;
/** A core has a few hundred. More come only from ids that `templateOf` does not know for such. */
const MOST_ROUTES = 4096;

export interface Route {
  /** From 1, or 0 for one that is too rare to be remembered. */
  readonly id: number;
  /** Such as `/nudm-sdm/v2/{id}/am-data`. */
  readonly template: string;
  readonly service: Service | undefined;
  readonly step: Step;
  /** Who makes this request, where the standard leaves only one choice. */
  readonly consumer: string | undefined;
  /** It goes to whoever asked to be told, so its path says nothing of the server. */
  readonly isCallback: boolean;
  readonly isAboutInstances: boolean;
  /** It only tidies up or notifies: no procedure waits on it. */
  readonly isIncidental: boolean;
  readonly endsResource: boolean;
}

export class Routes {
  private readonly known = new Map<string, Route>();

  of(path: string): Route {
    const template = templateOf(path);
    let route = this.known.get(template);
    if (route) return route;
    route = routeOf(template, this.known.size < MOST_ROUTES ? this.known.size + 1 : 0);
    if (route.id !== 0) this.known.set(template, route);
    return route;
  }
}

function routeOf(template: string, id: number): Route {
  const service = serviceOf(template);
  const [, step = 'other'] = (STEPS[service?.name ?? ''] ?? []).find(([pattern]) => pattern.test(template)) ?? [];
  return {
    id,
    template,
    service,
    step,
    consumer: consumerOf(service?.name, template),
    isCallback: step === 'status-notice' || (step === 'other' && /notif/i.test(template)),
    isAboutInstances: service?.role === 'nrf' || /nf-?status/i.test(template),
    isIncidental: INCIDENTAL.test(template),
    endsResource: /\/(release|delete)$/.test(template),
  };
}
