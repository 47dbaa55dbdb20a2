// TS 29.501, clause 4.4.1: a resource is {apiRoot}/{apiName}/{apiVersion}/…, and the API's name starts with its NF.

const NF_TYPES = 'amf|smf|upf|ausf|udm|udr|pcf|nssf|nrf|scp|bsf|sepp|chf|nef|nwdaf|smsf|lmf|udsf|nssaaf|nsacf|gmlc';
const SERVICE = new RegExp(`^/?(?:[^?]*?/)??(n(${NF_TYPES})-[a-z0-9-]+|n5g-eir-eic|n32[cf]-[a-z]+)/`, 'i');
const USER_AGENT = new RegExp(`^(${NF_TYPES})(?:$|-)`, 'i');

export interface Service {
  readonly name: string;
  /** The NF that offers it. */
  readonly role: string;
}

export function serviceOf(path: string): Service | undefined {
  const [, name, role] = SERVICE.exec(path) ?? [];
  if (!name) return undefined;
  return { name: name.toLowerCase(), role: role?.toLowerCase() ?? (name.startsWith('n32') ? 'sepp' : 'eir') };
}

const MOST_USER_AGENTS = 1024;
const ROLES = new Map<string, string>();

/** TS 29.500, table 5.2.2.2-1: User-Agent starts with the caller's NF type. */
export function roleOfUserAgent(userAgent: string | undefined): string | undefined {
  if (userAgent === undefined) return undefined;
  let role = ROLES.get(userAgent);
  if (role === undefined) {
    role = USER_AGENT.exec(userAgent)?.[1]?.toLowerCase() ?? '';
    if (ROLES.size < MOST_USER_AGENTS) ROLES.set(userAgent, role);
  }
  return role || undefined;
}

const ID = /\/(?:(?:imsi|suci|nai|msisdn|imei|imeisv|5g-guti)-[^/]*|urn:[^/]*|[0-9a-f-]{32,}|\d+)(?=\/|$)/gi;

export function withoutQuery(path: string): string {
  const query = path.indexOf('?');
  return query === -1 ? path : path.slice(0, query);
}

/** A path without what varies from one subscriber or resource to the next: `/nudm-sdm/v2/{id}/am-data`. */
export function templateOf(path: string): string {
  return withoutQuery(path).replace(ID, '/{id}');
}

export function operationOf(method: string | undefined, template: string): string {
  return [method, template || '(path not in the capture)'].filter(Boolean).join(' ');
}
