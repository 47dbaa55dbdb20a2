// The addresses that an SMF hands out, against the subnets that its UPFs route.
import ipaddr from 'ipaddr.js';
import { listed } from '../../wording';
import { type Setting, setting, withOthers } from '../change';
import type { Element, Pool } from '../picture';
import type { Site } from '../site';
import { type Comparison, endOf, type Mismatch, onlyOne, way } from './mismatch';

export const pools: Comparison = (site) =>
  site.of('smf').flatMap((smf) => [...overlapping(smf), ...unrouted(site, smf)]);

const lengthOf = (subnet: string): number => ipaddr.parseCIDR(subnet)[1];
const kindOf = (subnet: string): string => ipaddr.parseCIDR(subnet)[0].kind();

export function isWithin(address: string, subnet: string): boolean {
  return (
    ipaddr.isValid(address) &&
    ipaddr.parse(address).kind() === kindOf(subnet) &&
    ipaddr.parse(address).match(ipaddr.parseCIDR(subnet))
  );
}

export const overlap = (a: string, b: string): boolean =>
  isWithin(a.replace(/\/.*/, ''), b) || isWithin(b.replace(/\/.*/, ''), a);

function overlapping(smf: Element): Mismatch[] {
  const all = smf.needsDistinctPools ? (smf.pools ?? []) : [];
  return all.flatMap((later, at): Mismatch[] => {
    const earlier = all.slice(0, at).find(({ value }) => overlap(value, later.value));
    if (!earlier) return [];
    const [wide, narrow] = lengthOf(earlier.value) < lengthOf(later.value) ? [earlier, later] : [later, earlier];
    const end = endOf(smf, wide.value, wide.node);
    return [
      {
        aspect: 'start',
        title: "Two of the SMF's pools overlap",
        summary: `The SMF's pools ${wide.value} and ${narrow.value} overlap, and it does not start with such pools.`,
        ends: [end, endOf(smf, narrow.value, narrow.node)],
        ways: [way(smf, end, setting(wide.node))],
        witness: 'The fault is in this one file.',
        certain: true,
      },
    ];
  });
}

function unrouted(site: Site, smf: Element): Mismatch[] {
  const upfs = site.peersOf(smf, 'upf');
  const [upf] = upfs;
  if (!upf || upfs.some((each) => !each.pools) || upfs.length < smf.calls.filter(({ link }) => link === 'n4').length)
    return [];
  const routed = upfs.flatMap((each) => each.pools ?? []);
  const handedOut = site.of('smf').flatMap((each) => each.pools ?? []);
  return (smf.pools ?? []).flatMap((pool): Mismatch[] => {
    const alike = routed.filter(({ value }) => kindOf(value) === kindOf(pool.value));
    const [first] = alike;
    if (!first || alike.some(({ value }) => overlap(value, pool.value))) return [];
    const spare = alike.filter(
      (each) =>
        !handedOut.some(({ value }) => overlap(value, each.value)) && (!each.dnn || !pool.dnn || each.dnn === pool.dnn),
    );
    const twin = upfs.length === 1 ? onlyOne(spare, ({ value }) => value) : undefined;
    // One subnet that has to take in several pools is the odd end, and nothing tells how wide it should be.
    const isShared =
      twin !== undefined &&
      spare.length <
        handedOut.filter(
          (each) =>
            kindOf(each.value) === kindOf(pool.value) &&
            !routed.some(({ value }) => overlap(value, each.value)) &&
            (!twin.dnn || each.dnn === twin.dnn),
        ).length;
    const atSmf = endOf(smf, pool.value, pool.node);
    const atUpf = endOf(upf, listed(alike.map(({ value }) => value)), (twin ?? first).node);
    const ofSmf = way(smf, atSmf, twin ? likePool(pool, twin) : setting(pool.node), twin && atUpf);
    const ofUpf = way(
      upf,
      atUpf,
      twin && (isShared ? setting(twin.node) : likePool(twin, pool)),
      isShared ? undefined : atSmf,
    );
    const [isSmfTorn, isUpfTorn] = [isTorn(pool), twin !== undefined && isTorn(twin)];
    return [
      {
        aspect: 'pool',
        title: 'SMF and UPF disagree on the pool',
        summary: `The SMF hands out addresses of ${pool.value}, and the UPF has ${atUpf.value}, so nothing is routed back to the phones.`,
        ends: [atSmf, atUpf],
        ways: isShared || (isUpfTorn && !isSmfTorn) ? [ofUpf, ofSmf] : [ofSmf, ofUpf],
        witness: isSmfTorn === isUpfTorn ? undefined : 'Its own gateway lies outside it.',
        certain: twin !== undefined,
        touches: { subnet: pool.value },
      },
    ];
  });
}

const isTorn = ({ gateway, value }: Pool): boolean =>
  gateway !== undefined && ipaddr.isValid(gateway.value) && !isWithin(gateway.value, value);

/** The gateway is kept out of the pool, so it moves with it. */
function likePool(pool: Pool, model: Pool): Setting {
  const { gateway } = pool;
  const moves =
    gateway && model.gateway && gateway.value !== model.gateway.value ? [setting(gateway, model.gateway.value)] : [];
  return withOthers(pool.become(model.value), moves);
}
