// Slices and DNNs: what a phone asks for, against each list that has to hold it.
import { describeSlice, type Slice, sliceKey } from '../../protocols/slices';
import { listed, unique } from '../../wording';
import type { Element, Held, Listing, Service } from '../picture';
import { type Asked, hostsOf, labelOf, type Site } from '../site';
import { type Demand, DNN, dispute, type Role, SLICE } from './dispute';
import type { Comparison, Mismatch, Way } from './mismatch';

export const requests: Comparison = (site) => {
  const ues = site.of('ue');
  const fromFiles = ues.flatMap((ue) => ofUe(site, ue));
  const isInFile = ({ supi, slice, dnn }: Asked): boolean =>
    ues.some(
      ({ sim }) =>
        (!supi || sim?.supi.value === supi) &&
        (!slice || sim?.slices?.some(({ value }) => sliceKey(value) === sliceKey(slice))) &&
        (!dnn || sim?.sessions.some((each) => each.dnn?.value === dnn)),
    );
  const fromWire = site.sent.refused
    .filter((asked) => !isInFile(asked))
    .flatMap(({ supi, slice, dnn }) =>
      ofSession(site, undefined, slice && { supi, value: slice }, dnn === undefined ? undefined : { supi, value: dnn }),
    );
  return [...site.of('gnb').flatMap((gnb) => ofGnb(site, gnb)), ...fromFiles, ...fromWire];
};

function ofUe(site: Site, ue: Element): Mismatch[] {
  const demand = <Value>(
    held: Held<Value> | undefined,
    elsewhere?: readonly Held<Value>[],
  ): Demand<Value> | undefined =>
    held && {
      value: held.value,
      supi: ue.sim?.supi.value,
      element: ue,
      held,
      elsewhere: elsewhere?.filter(({ node }) => node !== held.node),
    };
  const sessions = (ue.sim?.sessions ?? []).flatMap(({ slice, dnn }) =>
    ofSession(site, ue, demand(slice, ue.sim?.slices), demand(dnn)),
  );
  // It registers while any one of the slices that it asks for is allowed.
  const each = (ue.slices?.items ?? []).map((slice) => ofSession(site, ue, demand(slice, ue.sim?.slices), undefined));
  const ofRegistration = each.every(({ length }) => length > 0) ? (each[0] ?? []) : [];
  const isNew = ({ touches }: Mismatch): boolean => !sessions.some((other) => other.touches?.slice === touches?.slice);
  return [...sessions, ...ofRegistration.filter(isNew)];
}

function ofSession(
  site: Site,
  ue: Element | undefined,
  slice: Demand<Slice> | undefined,
  dnn: Demand<string> | undefined,
): Mismatch[] {
  const supi = slice?.supi ?? dnn?.supi;
  const subscription = site.subscription(supi);
  const own = <Value>(lists: readonly (Listing<Value> | undefined)[]): Role<Value>[] =>
    lists.length > 0 && lists.every((list) => list !== undefined)
      ? [{ holder: `Subscription of ${supi}`, nf: 'udr', lists, imsi: supi?.replace('imsi-', '') }]
      : [];
  const gnbs = ue ? site.peersOf(ue, 'gnb') : site.of('gnb');
  const sliceRoles = [
    ...slicesOf(site.of('amf')),
    ...own([subscription?.slices]),
    ...slicesOf(site.of('smf')),
    ...slicesOf(site.of('smf'), false, 'upfSlices'),
    ...slicesOf(gnbs, true),
    ...slicesOf(site.of('nssf'), true),
  ];
  const ofSlice = (slice ? dispute(site, SLICE, slice, sliceRoles) : []).map((each) => forDnn(site, each, dnn?.value));
  if (!dnn || ofSlice.some(({ certain }) => certain)) return ofSlice;
  const isOnSlice = (service: Service): boolean =>
    !slice || !service.slice || sliceKey(service.slice) === sliceKey(slice.value);
  const dnnRoles = [
    ...own((subscription?.services ?? []).filter(isOnSlice).map(({ dnns }) => dnns)),
    ...dnnsOf(site.of('smf'), isOnSlice),
  ];
  const services = [...(subscription?.services ?? []), ...site.of('smf').flatMap((smf) => smf.services ?? [])];
  const elsewhere = services.flatMap((service) =>
    !isOnSlice(service) && service.dnns.items.some(({ value }) => value === dnn.value) ? (service.slice ?? []) : [],
  );
  const ofDnn = dispute(site, DNN, dnn, dnnRoles);
  return [
    ...ofSlice,
    ...ofDnn.map((mismatch) => (slice ? onAnotherSlice(mismatch, slice.value, elsewhere) : mismatch)),
  ];
}

/** A slice is added to an SMF with the DNNs of its others, which is of no use to a phone that asks for none of those. */
function forDnn(site: Site, mismatch: Mismatch, dnn: string | undefined): Mismatch {
  const onSlices = site.of('smf').flatMap(({ services = [] }) => services.filter(({ slice }) => slice));
  const isServed = onSlices.some(({ dnns }) => dnns.items.some(({ value }) => value === dnn));
  const isAddition = ({ end, setting }: Way): boolean => end.nf === 'smf' && setting?.found === null;
  if (dnn === undefined || onSlices.length === 0 || isServed || !mismatch.ways.some(isAddition)) return mismatch;
  const unvalued = (way: Way): Way =>
    way.setting && isAddition(way) ? { ...way, setting: { ...way.setting, wanted: null }, source: undefined } : way;
  const [first, ...others] = mismatch.ways;
  return {
    ...mismatch,
    summary: `${mismatch.summary} So is its ${DNN.describe(dnn)}.`,
    ways: [unvalued(first), ...others.map(unvalued)],
  };
}

/** A DNN that is served on another slice is no slip, so another DNN is not the value to put in its place. */
function onAnotherSlice(mismatch: Mismatch, asked: Slice, served: readonly Slice[]): Mismatch {
  if (served.length === 0) return mismatch;
  const [first, ...others] = mismatch.ways;
  const askers = first.end === mismatch.ends[0] ? first.setting : undefined;
  const slices = listed(unique(served.map(describeSlice)));
  return {
    ...mismatch,
    summary: `${mismatch.summary.slice(0, -1)} on ${describeSlice(asked)}. That DNN is configured on ${slices}.`,
    ...(askers && {
      title: 'A phone asks for a DNN on the wrong slice',
      ways: [{ ...first, setting: { ...askers, wanted: null }, source: undefined }, ...others],
    }),
  };
}

function slicesOf(
  elements: readonly Element[],
  optional = false,
  list: 'slices' | 'upfSlices' = 'slices',
): Role<Slice>[] {
  const [first, lists] = [elements[0], elements.flatMap((element) => element[list] ?? [])];
  return first && lists.length === elements.length
    ? [{ holder: labelOf(first), nf: first.nf, element: first, lists, optional }]
    : [];
}

/** Each kind of list of one SMF has to hold it: its profile's, and its pools'. With several SMFs, any list may. */
function dnnsOf(smfs: readonly Element[], isOnSlice: (service: Service) => boolean): Role<string>[] {
  const [first] = smfs;
  const each = smfs.map(({ services = [] }) => services.filter(isOnSlice).map(({ dnns }) => dnns));
  if (!first || each.some(({ length }) => length === 0)) return [];
  const kinds =
    smfs.length > 1 ? [each.flat()] : Map.groupBy(each.flat(), ({ node }) => node.key.replace(/\[\d+\]/g, '')).values();
  return [...kinds].map((lists) => ({ holder: labelOf(first), nf: 'smf', element: first, lists }));
}

/** Open5GS and OAI refuse a gNB with which they share no slice. */
function ofGnb(site: Site, gnb: Element): Mismatch[] {
  const amfs = site.peersOf(gnb, 'amf');
  const each = (gnb.slices?.items ?? []).map((held) =>
    dispute(site, SLICE, { value: held.value, element: gnb, held }, slicesOf(amfs)),
  );
  const [mismatch] = each.every(({ length }) => length > 0) ? (each[0] ?? []) : [];
  const certain = amfs.every(({ software }) => software !== 'free5GC');
  return mismatch
    ? [{ ...mismatch, aspect: 'area', certain, touches: { ...mismatch.touches, addresses: hostsOf(gnb) } }]
    : [];
}
