// Whom a message is about: an address, a URL, a service of the SBI, or a port that tells what listens there.
import { CORE_NFS } from '../../flows/nf';
import type { Groups } from '../groups';

const IP = String.raw`\d{1,3}(?:\.\d{1,3}){3}`;
const NAME = String.raw`[a-z][\w-]{0,62}(?:\.[\w-]{1,63}){0,8}`;
/** The most exact first. Go gives the URL, and then the address that it dialled. */
const ENDPOINTS: readonly RegExp[] = [
  String.raw`->(?<address>${IP}):(?<port>\d{2,5})\b`,
  String.raw`(?<![\w.])\[?(?<address>${IP})\]?(?::| port )(?<port>\d{2,5})\b`,
  String.raw`\[(?<address>[\da-f]*:[\da-f:]+)\]:(?<port>\d{2,5})\b`,
  String.raw`:\/\/(?:[^\s@/]{1,99}@)?(?<address>${IP}|${NAME})(?::(?<port>\d{2,5}))?`,
  String.raw`\b(?:to|tcp|udp|sctp|at|on) '?(?<address>${NAME}|[\da-f]*:[\da-f:]+(?= port))(?::| port )(?<port>\d{2,5})\b`,
  String.raw`(?<![\w.])(?<address>${IP})\b`,
].map((source) => new RegExp(source, 'i'));

/** Of a socket that is connected to nobody, Go gives only its own end. */
const OWN_END = /\bread udp[46]? [^\s>]+: /;

const NFS = CORE_NFS.join('|');
/** `/nausf-auth/` in a path, and `Nausf_UEAU` as TS 23.502 names it. */
const SERVICE = new RegExp(`/n(${NFS})-[a-z-]+/`, 'i');
const OPERATION = new RegExp(String.raw`\bN(${NFS})_`, 'i');
const NAMED = new RegExp(String.raw`\b(?:to|from|with|reach) (?:the )?(${NFS})(?![\w.-]*\w)`, 'i');
/** IANA's. */
const PORTS: Readonly<Record<string, string>> = { 38412: 'amf', 8805: 'pfcp-peer' };
/** M3UA, Diameter, SGs, S1, X2, Xn, E1 and F1. */
const OTHER_SCTP: readonly string[] = ['2905', '3868', '29118', '36412', '36422', '38422', '38462', '38472'];

export function endpointIn(text: string): Groups | undefined {
  const others = text.replace(OWN_END, '');
  return ENDPOINTS.values()
    .map((pattern) => pattern.exec(others)?.groups)
    .find(Boolean);
}

/** The NF whose service a message names. TS 29.510, clause 5.4: the NRF gives out the tokens. */
export function providerIn(text: string): string | undefined {
  return (
    SERVICE.exec(text)?.[1] ??
    (text.includes('/oauth2/token') ? 'nrf' : undefined) ??
    (OPERATION.exec(text) ?? NAMED.exec(text))?.[1]
  );
}

/** Undefined if it names nobody. */
export function peerIn(text: string): Groups | undefined {
  const [endpoint, nf] = [endpointIn(text), providerIn(text)];
  // Of the core's elements, only the AMF listens on SCTP.
  const isN2 = endpoint && /\bsctp\b/i.test(text) && !OTHER_SCTP.includes(endpoint.port ?? '');
  const peer = PORTS[endpoint?.port ?? ''] ?? (isN2 ? 'amf' : undefined);
  return endpoint || nf ? { ...endpoint, nf, peer } : undefined;
}

const LOOKED_UP = new RegExp(
  String.raw`(?:lookup |resolve (?!host name \()(?:host(?:name)?|address)?:? ?|bad address |getaddrinfo\(\d+:|ENOTFOUND |EAI_AGAIN |unknown (?:MySQL server )?host:? )['"]?(?<address>${NAME})`,
  'i',
);

/** The name that could not be resolved. Any address in such a message is the resolver's. */
export function hostIn(text: string): Groups {
  return { address: LOOKED_UP.exec(text)?.groups?.address, nf: providerIn(text) };
}
