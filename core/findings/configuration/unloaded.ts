// A failure that the files as they stand would not bring about. Their element has not loaded them, and a restart mends it.

import { endOf, type Mismatch, onlyOne, placeOf } from '../../configuration/comparison/mismatch';
import { isWithin } from '../../configuration/comparison/pools';
import { notLoaded } from '../../configuration/comparison/unloaded';
import type { Element } from '../../configuration/picture';
import { hostsOf, isAddress, isLoopback, type Site } from '../../configuration/site';
import { describeAddress, hostIn } from '../../configuration/spelling';
import type { Node } from '../../configuration/syntax/tree';
import { nfLabel } from '../../flows/nf';
import type { Finding } from '../finding';
import { callOf, is, type Signalling } from '../observation';
import { describeRequest, isSameSlice } from '../request';
import { isOfAnotherHost } from './sent';
import { answeredAt, type Surroundings } from './symptoms';

export function unloadedFor(site: Site, finding: Finding, around: Surroundings): Mismatch | undefined {
  if (finding.signal === 'no-data')
    return finding.stop === 'dns'
      ? ofDns(site, finding)
      : (ofTunnel(site, finding, around) ?? ofPool(site, finding, around));
  if (finding.signal === 'slice-unserved' && finding.about === 'nssf') return ofSlice(site, finding);
  if (finding.signal === 'not-discovered' && finding.about === 'smf') return ofProfile(site, finding);
  if (finding.signal === 'tls-failed') return ofScheme(site, finding);
  if (!is(finding, 'refused', 'unanswered')) return undefined;
  return (
    ofOwner(site, finding, around) ?? (isFirstContact(finding, around.evidence) ? ofCall(site, finding) : undefined)
  );
}

type Silence = Signalling<Finding, 'no-data'>;

function ofDns(site: Site, { address, handed_out, unplaced, server_cleared }: Silence): Mismatch | undefined {
  if (unplaced && server_cleared) return undefined;
  const smf = site.only('smf');
  const [first] = smf?.dns ?? [];
  if (!smf || !first || !handed_out || smf.dns?.some(({ value }) => value === address)) return undefined;
  return notLoaded(smf, 'dns', endOf(smf, `DNS server ${first.value}`, first.node), `${address}`);
}

/** Packets go to an address that no file has, and from which nothing comes. */
function ofTunnel(
  site: Site,
  { about, address = '', expected, stop }: Silence,
  around: Surroundings,
): Mismatch | undefined {
  const isInAFile = site.elements.some((each) =>
    [...hostsOf(each), ...(each.announces ?? []).map(({ value }) => value.host)].includes(address),
  );
  if (!['n3', 'downlink'].includes(stop) || !isAddress(address) || isInAFile || answeredAt(address, around))
    return undefined;
  const smf = site.only('smf');
  // A gNB is known by where it sends from. A UPF is known if it is the SMF's only one, and chooses its own address.
  const isSoleUpf = about === 'upf' && !smf?.announces && smf?.calls.filter(({ link }) => link === 'n4').length === 1;
  const owners = site.of(about ?? '').flatMap((element) =>
    element.listens
      .filter(({ link }) => link === 'n3')
      .map(({ value, advertised, node }) => ({
        element,
        node: advertised?.node ?? node,
        host: advertised?.value ?? value.host,
      })),
  );
  const owner = onlyOne(
    owners.filter(({ host }) => isSoleUpf || host === expected),
    ({ host }) => `${host}`,
  );
  if (owner && about === 'upf' && isOfAnotherHost(owner.element, site)) return undefined;
  return owner && isAddress(owner.host)
    ? notLoaded(owner.element, 'tunnel', endOf(owner.element, `N3 address ${owner.host}`, owner.node), address)
    : undefined;
}

function ofPool(site: Site, { stop }: Silence, { ueAddresses }: Surroundings): Mismatch | undefined {
  const [smf, upf] = [site.only('smf'), site.only('upf')];
  const [[pool], [address]] = [smf?.pools ?? [], ueAddresses];
  if (!smf || !pool || !address || !upf?.pools || !['n3', 'inside-upf', 'untranslated'].includes(stop))
    return undefined;
  const isInAPool = [...(smf.pools ?? []), ...upf.pools].some(({ value }) =>
    ueAddresses.some((each) => isWithin(each, value)),
  );
  return isInAPool
    ? undefined
    : notLoaded(smf, 'pool', endOf(smf, `the pool ${pool.value}`, pool.node), `gives out ${address}`);
}

function refusing(element: Element, aspect: 'slice' | 'dnn', request: string, node: Node): Mismatch {
  const summary = `The ${nfLabel(element.nf)} does not serve ${request}, which ${placeOf(node)} has, so that edit has not been loaded.`;
  return { ...notLoaded(element, aspect, endOf(element, request, node), 'Does not serve it'), summary };
}

function ofSlice(site: Site, { slice }: Finding): Mismatch | undefined {
  const nssf = site.only('nssf');
  const held = slice && nssf?.slices?.items.find(({ value }) => isSameSlice(value, slice));
  return nssf && held && refusing(nssf, 'slice', describeRequest({ slice }), held.node);
}

function ofProfile(site: Site, { dnn, slice }: Finding): Mismatch | undefined {
  const smf = site.only('smf');
  const service = slice && smf?.services?.find((each) => isSameSlice(each.slice, slice));
  const held = service?.dnns.items.find(({ value }) => value === dnn?.toLowerCase());
  return smf && held && refusing(smf, 'dnn', describeRequest({ dnn, slice }), held.node);
}

/** Only the call with which an element introduces itself is sure to go to an address from its own file. */
function isFirstContact(finding: Finding, evidence: readonly Finding[]): boolean {
  const { reporter, about } = finding;
  const introduces = (each: Finding): boolean =>
    each.signal === 'not-registered' ||
    callOf(each)?.registers === true ||
    callOf(each)?.operation === 'PFCP Association Setup Request';
  return (
    reporter === 'gnb' ||
    evidence.some((each) => each.reporter === reporter && each.about === about && introduces(each))
  );
}

/** A caller tries an address that no file has, while its own file has the one where its peer listens. */
function ofCall(site: Site, { reporter, about, address, port }: Finding): Mismatch | undefined {
  const [caller, owner] = [site.only(reporter), site.only(about)];
  const call = onlyOne(caller?.calls.filter(({ nf }) => nf === about) ?? [], ({ value }) => describeAddress(value));
  const listener = owner?.listens.find(
    ({ link, value }) => link === call?.link && value.host === call.value.host && value.port === call.value.port,
  );
  if (!caller || !owner || !call || !listener || !isAddress(address) || !isAddress(call.value.host)) return undefined;
  const isOtherPort = address === call.value.host && port !== undefined && port !== call.value.port;
  const isOtherHost = !site.sent.at(owner.nf).includes(address) && !hostsOf(owner).includes(address);
  if (!isOtherPort && !isOtherHost) return undefined;
  const configured = endOf(caller, `the ${nfLabel(about)} at ${describeAddress(call.value)}`, call.node);
  return notLoaded(caller, 'address', configured, describeAddress({ host: address, port }));
}

/** It last said that it listens where its file does not, or it has registered a loopback address that its file lacks. */
function ofOwner(site: Site, { about, address = '' }: Finding, { evidence }: Surroundings): Mismatch | undefined {
  const owner = site.only(about);
  const hosts = owner ? hostsOf(owner) : [];
  if (!owner || hosts.length < owner.listens.length || !hosts.every(isAddress)) return undefined;
  const said = evidence.filter((each) => each.signal === 'listening' && each.about === about);
  const called = owner.listens.find(({ value }) => value.host === address);
  const isSince = (other: Finding): boolean => said.some((each) => each.address === address && each.end > other.end);
  const stray = said.find(
    (each) =>
      each.port === called?.value.port && isAddress(each.address) && !hosts.includes(each.address) && !isSince(each),
  );
  if (called && stray && hostIn(stray.address))
    return notLoaded(owner, 'address', endOf(owner, `the address ${address}`, called.node), `${stray.address}`);
  const sbi = owner.listens.find(({ link }) => link === 'sbi');
  const isDiscovered =
    !site.elements.some(({ calls }) => calls.some(({ nf }) => nf === about)) && about !== 'nrf' && about !== 'scp';
  if (!sbi || !isDiscovered || !isLoopback(address) || hosts.some(isLoopback)) return undefined;
  const { node, value } = sbi.advertised ?? { node: sbi.node, value: sbi.value.host };
  return notLoaded(owner, 'address', endOf(owner, `the address ${value}`, node), address);
}

/** It begins a TLS handshake where both files say plain HTTP. */
function ofScheme(site: Site, { reporter, about }: Finding): Mismatch | undefined {
  const [caller, owner] = [site.only(reporter), site.only(about)];
  const calls = caller?.calls.filter(({ nf }) => nf === about) ?? [];
  const sockets = [...calls, ...(owner?.listens ?? [])].filter(({ link }) => link === 'sbi');
  const [call] = calls;
  if (!caller || !owner || !call || sockets.some(({ value }) => value.scheme !== 'http')) return undefined;
  return notLoaded(caller, 'address', endOf(caller, describeAddress(call.value), call.node), 'https');
}
