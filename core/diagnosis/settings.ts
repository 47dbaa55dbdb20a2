// From a hypothesis to the line that has to change, where the configuration shows it.
import type { Setting } from '../configuration/change';
import type { Way } from '../findings/configuration/observation';
import { is } from '../findings/observation';
import { nfLabel } from '../flows/nf';
import { unique } from '../wording';
import type { Remedy } from './diagnosis';
import { FOR, firmnessOf, ground, isCredible, type Rival, rival, unseen } from './grounds';
import { type Hypothesis, manual } from './hypothesis';
import type { Item, Scene } from './scene';

type Found = Item<'misconfigured'>;

const CATEGORIES: Readonly<Record<Found['aspect'], string>> = {
  start: 'invalid-config',
  socket: 'address-in-use',
  area: 'plmn-tac-mismatch',
  cell: 'no-cell',
  plmn: 'plmn-mismatch',
  slice: 'slice-mismatch',
  dnn: 'dnn-not-served',
  algorithms: 'security-algorithms',
  keys: 'key-mismatch',
  identity: 'unknown-subscriber',
  suci: 'suci-key',
  address: 'wrong-address',
  discovery: 'missing-nf',
  tunnel: 'wrong-n3-address',
  pool: 'pool-mismatch',
  dns: 'dead-dns-server',
  mtu: 'mtu-black-hole',
  token: 'access-token',
  database: 'database',
  changed: 'invalid-config',
};

/** With only configuration, each mismatch that is certain to fail is a cause. */
export function misconfigured(scene: Scene): Hypothesis[] {
  return scene
    .of('misconfigured')
    .filter(({ alarm }) => alarm)
    .map((found) => {
      const account = accountOf(found, found.ways[0] as Way);
      const grounds = [
        ...account.grounds,
        ...unseen('The network itself: this rests on its files alone.', found.aspect !== 'start'),
      ];
      return { ...account, grounds, causes: [found], breaks: [] };
    });
}

/** The mismatch that accounts for what a hypothesis rests on takes its place, or says where its fault is set. */
export function withSetting(scene: Scene, hypothesis: Hypothesis, won: readonly Item[]): Hypothesis {
  if (hypothesis.over || hypothesis.causes.some(({ source }) => source === 'config')) return hypothesis;
  const all = scene.of('misconfigured');
  const [found, ...more] = all.filter(
    (each) => accountsFor(each, hypothesis, won, all) && (!each.locates || isPlaceOf(each, hypothesis)),
  );
  const change = all.find(({ aspect, about }) => aspect === 'changed' && about === hypothesis.nf);
  if (!found) return change && hypothesis.remedy.kind === 'config' ? locatedAt(change, hypothesis) : hypothesis;
  return found.locates ? locatedAt(found, hypothesis) : recast(hypothesis, found, more, won);
}

/** `more` account for it too, and become further steps. */
function recast(hypothesis: Hypothesis, found: Found, more: readonly Found[], won: readonly Item[]): Hypothesis {
  const way = wayOf(found, hypothesis);
  const account = accountOf(found, way);
  const agrees = way.nf === hypothesis.nf && isCredible(hypothesis.grounds);
  const isShown = agrees && firmnessOf(hypothesis.grounds) < FOR.indexOf('fits');
  const explained = explainedAmong(found, [...hypothesis.causes, ...won]);
  const mayBeTranslated = !found.certain && !way.restart && ['tunnel', 'address'].includes(found.aspect);
  const mismatch: Hypothesis = {
    ...hypothesis,
    ...account,
    category: agrees && !way.restart && hypothesis.remedy.kind !== 'restart' ? hypothesis.category : account.category,
    grounds: [
      ...account.grounds,
      ...(agrees
        ? hypothesis.grounds.filter(({ basis }) => basis !== 'unseen')
        : ground('fits', 'What fails is what that would break.', explained)),
      ...unseen(
        'That it has tried to start with this file.',
        found.aspect === 'start' && !explained.some((item) => is(item, 'config-invalid', 'startup-failed', 'crash')),
      ),
      ...unseen('Whether something translates that address.', mayBeTranslated && !isShown),
    ],
    support: unique([found, ...more, ...(hypothesis.support ?? [])]),
    // Where the files do not tell the ends apart, the packets may have.
    rivals: isShown && found.witness === undefined && hypothesis.rivals?.length ? hypothesis.rivals : account.rivals,
    remedy: remedyOf(way, more) ?? (agrees ? hypothesis.remedy : account.remedy),
    follows: undefined,
    collect: mayBeTranslated && !isShown ? hypothesis.collect : [],
  };
  return found.aspect === 'pool' && found.witness === undefined ? besideTheHost(mismatch, hypothesis) : mismatch;
}

/** Packets stop in the same way where the pools agree and the UPF's host lacks NAT or forwarding, so that stays open. */
function besideTheHost(mismatch: Hypothesis, { causes, title, remedy }: Hypothesis): Hypothesis {
  if (mismatch.remedy.kind !== 'config' || remedy.kind !== 'manual' || !causes.some((each) => is(each, 'no-data')))
    return mismatch;
  const check =
    "First see that the UPF runs with this file: ip address show there has to list its pool's gateway on the TUN device. If that has an address of the SMF's pool, change no file, and go on:";
  return {
    ...mismatch,
    rivals: [
      ...(mismatch.rivals ?? []),
      rival(null, `${title}, and the UPF's file is an old copy`, 'It would look the same.'),
    ],
    remedy: { ...mismatch.remedy, steps: [check, ...remedy.steps, ...mismatch.remedy.steps] },
  };
}

/** With nothing in the files to tell, the end that the rest of the evidence blames. */
function wayOf({ ways, witness, aspect }: Found, { nf }: Hypothesis): Way {
  // A UPF's subnet is also in its host's routes, which no file changes.
  const isOpen = witness === undefined && aspect !== 'pool';
  return (isOpen ? ways.find((way) => way.nf === nf) : undefined) ?? (ways[0] as Way);
}

const explainedAmong = ({ explains }: Found, items: readonly Item[]): Item[] =>
  unique(items.filter(({ id }) => explains.includes(id)));

/** One phone's wrong DNN does not account for an SMF that nobody finds: all that is alike has to be explained. */
function accountsFor(found: Found, hypothesis: Hypothesis, won: readonly Item[], all: readonly Found[]): boolean {
  const { causes, grounds } = hypothesis;
  if (!isCredible(grounds)) return explainedAmong(found, [...causes, ...won]).length > 0;
  if (!mayOverrule(found, hypothesis)) return false;
  const explained = explainedAmong(found, causes);
  const alike = causes.filter(
    ({ signal, source, alarm }) => alarm && explained.some((item) => item.signal === signal && item.source === source),
  );
  return explained.length > 0 && alike.every(({ id }) => all.some(({ explains }) => explains.includes(id)));
}

function mayOverrule({ aspect, certain, ways }: Found, { nf, remedy }: Hypothesis): boolean {
  const isSameElement = ways.some((way) => way.nf === nf);
  // An element that does not serve what its file has may as well be down.
  if (ways[0]?.restart)
    return aspect === 'dnn' || aspect === 'slice' ? isSameElement && remedy.kind === 'config' : true;
  // A file that is broken on disk, or an address that may be translated, does not move the blame to another element.
  const isWeak = aspect === 'start' || (!certain && (aspect === 'address' || aspect === 'area'));
  return isSameElement || !isWeak;
}

/** A line is of use only for the fault that was diagnosed. A path that loses large packets can be mended at the SMF too. */
function isPlaceOf({ aspect, about }: Found, { nf, category }: Hypothesis): boolean {
  return aspect === 'mtu' || (about === nf && (aspect !== 'pool' || category === 'pool-exhausted'));
}

function locatedAt(found: Found, hypothesis: Hypothesis): Hypothesis {
  const way = found.ways[0] as Way;
  const { remedy } = hypothesis;
  const isChange = remedy.kind === 'config' ? remedy.nf === way.nf : way.nf === 'ue' && way.setting?.wanted !== null;
  const steps = remedy.kind === 'config' ? remedy.steps : [];
  return {
    ...hypothesis,
    setting: way.setting,
    support: [found, ...(hypothesis.support ?? [])],
    comparison: sidesOf(found, way),
    remedy:
      isChange && way.nf ? { kind: 'config', nf: way.nf, steps, change: way.setting, source: way.source } : remedy,
  };
}

function accountOf(found: Found, way: Way): Omit<Hypothesis, 'causes' | 'breaks'> {
  const others = found.ways.filter((each) => each !== way);
  const isWitnessed = found.witness !== undefined && way === found.ways[0];
  const rivalFor = ({ nf, setting }: Way): Rival =>
    rival(
      nf,
      `The ${nfLabel(nf)}'s end is the wrong one${setting ? ` (${setting.key} in ${setting.file})` : ''}`,
      (isWitnessed && found.witness) || 'Nothing tells the two ends apart, and either change would make them agree.',
      isWitnessed ? [found] : [],
    );
  return {
    nf: way.nf,
    address: way.address,
    category: way.restart ? 'edit-not-loaded' : CATEGORIES[found.aspect],
    title:
      way === found.ways[0] ? found.title : `The ${nfLabel(way.nf)} disagrees with the ${nfLabel(found.ways[0]?.nf)}`,
    summary: found.entry,
    grounds: [
      ...ground('shown', way.restart ? 'Its file and what it does differ.' : 'The configuration shows it.', found),
      ...ground('contrast', found.witness ?? '', isWitnessed && others.length > 0 && found),
      ...unseen('That this is the very file that it loads.', way.restart === true),
    ],
    // A phone that has no file can still be let in by the other end.
    setting: way.restart ? undefined : (way.setting ?? (isWitnessed ? undefined : others[0]?.setting)),
    comparison: sidesOf(found, way),
    rivals: others.map(rivalFor),
    remedy: remedyOf(way, []) ?? manual(`Make these agree: ${found.entry}`),
  };
}

function sidesOf({ ends }: Found, way: Way): Hypothesis['comparison'] {
  const sides = ends.map((end, place) => ({ ...end, odd: place === way.end }));
  return sides.filter(
    ({ odd, holder, value }, place) =>
      odd || !ends.some((end, at) => (at < place || at === way.end) && end.holder === holder && end.value === value),
  );
}

function remedyOf({ nf, setting, source, restart }: Way, more: readonly Found[]): Remedy | undefined {
  if (restart && nf) return { kind: 'restart', nf, reload: true };
  if (!setting) return undefined;
  const steps = more.flatMap(({ entry, ways: [first] }) =>
    first?.setting ? `Also: ${entry} See ${describePlace(first.setting)}.` : [],
  );
  if (nf === null || setting.key === '') return manual(`Mend ${describePlace(setting)}.`);
  return { kind: 'config', nf, steps, change: setting, source };
}

const describePlace = ({ file, line, key }: Setting): string => `${key ? `${key} in ` : ''}${file} line ${line}`;
