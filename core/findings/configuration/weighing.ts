// Holds the configuration against the rest of the facts. A mismatch is evidence where it explains something that is
// seen, an alarm where it is certain to fail and nothing in the input puts it to the test, and otherwise a note.
import { formatIpv4 } from '../../capture/address';
import { compare } from '../../configuration/comparison';
import type { Mismatch } from '../../configuration/comparison/mismatch';
import type { Configuration, ConfigurationFile } from '../../configuration/reading';
import { type Selection, select } from '../../configuration/selection';
import { hostsOf, isAddress, Site } from '../../configuration/site';
import { byWhatChanged, differencesOf } from '../../configuration/versions';
import type { Flows } from '../../flows/flows';
import { printable, unique } from '../../wording';
import type { Facts, Members, Source } from '../facts';
import type { Finding } from '../finding';
import type { Sighting } from '../sighting';
import { findingOf, soleChanges, type Weighed } from './evidence';
import { locate } from './locating';
import { describeAlone, describeDifferences, describeUnharmful, describeUnread, describeUntested } from './notes';
import { withPoolWitness } from './pool-witness';
import { isOfAnotherHost, sentIn } from './sent';
import { strandedCall } from './stranded-call';
import { explainedBy, isUntested, type Surroundings } from './symptoms';
import { unloadedFor } from './unloaded';

const MOST_FINDINGS = 24;

export function withConfiguration(
  facts: Facts,
  members: Members,
  { files }: Configuration,
  flows: Flows | undefined,
  logged: readonly Sighting[],
): Facts {
  if (files.length === 0) return facts;
  const sent = sentIn(facts, flows);
  const selection = select(files, sent);
  const site = new Site(selection.inUse, sent);
  const differences = [...selection.earlier].flatMap(([now, then]) =>
    selection.aside.has(now) ? [] : differencesOf(now, then),
  );
  const earlier = selection.inUse.map((file) => selection.earlier.get(file) ?? file);
  const before = differences.length > 0 ? compare(new Site(earlier, { ...sent, announced: [] })) : [];
  // A project's folder has stray text in it, which puts nothing to the test.
  const hasOnlyText =
    logged.length === 0 && facts.sources.every((each) => each.kind === 'log' && each.understood === 0);
  const isAlone = hasOnlyText || facts.verdict === 'no-signalling';
  const isForeign = !isAlone && isOfAnotherNetwork(site);

  const around = surroundingsOf(isForeign ? [] : facts.evidence, facts, members, flows);
  const compared = compare(site).map((mismatch) => withPoolWitness(weigh(mismatch, around), site, flows));
  const weighed = merged(
    [...compared, ...located(site, compared, around)].map((each) => ({
      ...each,
      mismatch: byWhatChanged(each.mismatch, differences, before),
    })),
    selection,
  );
  const isQuiet = !isAlone && !isForeign && facts.verdict !== 'incident';
  const isOpen = ({ mismatch }: Weighed): boolean =>
    isQuiet && isUntested(mismatch, around) && !isOfOldUpf(mismatch, site) && !restsOnGuess(mismatch, selection);
  const isPingAnswered = logged.some(({ what }) => what.signal === 'ping-answered');
  // A ping does not say which way it went, so an answer clears nothing. It may have been a phone's, though.
  const raises = (each: Weighed): boolean =>
    each.mismatch.certain && (isAlone ? !restsOnGuess(each.mismatch, selection) : isOpen(each) && !isPingAnswered);
  const counts = (each: Weighed): boolean => raises(each) || (facts.verdict === 'incident' && each.explains.length > 0);
  const findings = weighed
    .filter(counts)
    .slice(0, MOST_FINDINGS)
    .map((each) => findingOf(site, each, raises(each)));
  const changed = facts.verdict === 'incident' && !isForeign ? soleChanges(site, differences) : [];

  const hasAlarm = findings.some(({ alarm }) => alarm);
  const uncounted = weighed.filter((each) => !counts(each));
  const byOpenness = Map.groupBy(uncounted, isOpen);
  const open = (byOpenness.get(true) ?? []).map(({ mismatch }) => mismatch);
  const rest = (byOpenness.get(false) ?? []).map(({ mismatch }) => mismatch);
  const unalarmed = isAlone || open.length > 0 ? 'inconclusive' : facts.verdict;
  const own = [
    ...(isAlone && !hasAlarm ? [describeAlone(selection, rest)] : []),
    ...(isForeign ? ['No address in the configuration is seen in the captures, so it is not held against them.'] : []),
    ...describeDifferences(differences),
    ...describeUnharmful(rest, isAlone),
    ...describeUnread(selection),
  ].map(printable);
  return {
    ...facts,
    verdict: hasAlarm ? 'incident' : unalarmed,
    sources: [...facts.sources, ...files.map((file) => sourceFor(file, selection))],
    evidence: [...facts.evidence, ...findings, ...changed],
    notes: isAlone ? [...own, ...facts.notes] : [...describeUntested(open).map(printable), ...facts.notes, ...own],
  };
}

/** A lost ping has many causes, so a mismatch that may be harmless is only a line to look at. */
function weigh(mismatch: Mismatch, around: Surroundings): Weighed {
  const explains = explainedBy(mismatch, around);
  const isHint = !mismatch.certain && explains.length > 0 && explains.every(({ signal }) => signal === 'ping-lost');
  return { mismatch, explains, locates: isHint || undefined };
}

const isOfOldUpf = ({ ends }: Mismatch, site: Site): boolean =>
  site.of('upf').some((upf) => ends.some(({ node }) => node?.file === upf.root.file) && isOfAnotherHost(upf, site));

/** One or two files may have nothing but the wrong address in them. More than that, and none seen, are another site's. */
function isOfAnotherNetwork({ elements, sent }: Site): boolean {
  const addressed = elements.map((element) => hostsOf(element).filter(isAddress)).filter(({ length }) => length > 0);
  return (
    sent.announced.length > 0 && addressed.length > 2 && !addressed.flat().some((host) => sent.addresses.has(host))
  );
}

function surroundingsOf(
  evidence: readonly Finding[],
  { cohorts }: Facts,
  members: Members,
  flows: Flows | undefined,
): Surroundings {
  const names = new Map<number, Set<string>>();
  const namesIn = (cohort: number): Set<string> =>
    names.get(cohort) ?? (names.set(cohort, new Set(members[cohort]?.split('\n'))).get(cohort) as Set<string>);
  const { rows } = flows?.sessions ?? {};
  const addresses = rows ? rows.columns.address.subarray(1, rows.size) : [];
  // One from each /24 tells which pools are in use.
  const spread = new Map(Array.from(addresses, (address) => [address >>> 8, address]));
  return {
    evidence,
    ueAddresses: [...spread.values()].filter(Boolean).map(formatIpv4),
    seesTraffic: (flows?.traffic.paths.length ?? 0) > 0,
    mayBeAbout: ({ shares }, supis) =>
      !shares.some(({ cohort }) => cohorts[cohort]?.named) ||
      shares.some(({ cohort }) => supis.some((supi) => namesIn(cohort).has(supi))),
  };
}

function located(site: Site, compared: readonly Weighed[], around: Surroundings): Weighed[] {
  const explained = new Set(compared.flatMap(({ explains }) => explains));
  return around.evidence
    .filter((finding) => finding.alarm && !explained.has(finding))
    .flatMap((finding): Weighed[] => {
      const stranded = strandedCall(site, finding);
      if (stranded) return [{ mismatch: stranded, explains: [finding] }];
      const mismatch = unloadedFor(site, finding, around) ?? locate(site, finding, around.evidence);
      return mismatch ? [{ mismatch, explains: [finding], locates: mismatch.ways[0].restart ? undefined : true }] : [];
    });
}

function changeIn({ mismatch }: Weighed): string {
  const [{ setting, restart, end }] = mismatch.ways;
  if (!setting) return restart ? end.holder : mismatch.summary;
  // Two items can each be the next of one list.
  return JSON.stringify([setting.file, setting.imsi, setting.key, setting.found === null && setting.wanted]);
}

/** Those that one change mends are one. The one that is certain, no guess and best witnessed speaks for them. */
function merged(all: readonly Weighed[], selection: Selection): Weighed[] {
  const rankOf = ({ mismatch, explains }: Weighed): number =>
    8 * Number(explains.length > 0) +
    4 * Number(mismatch.certain) +
    2 * Number(!restsOnGuess(mismatch, selection)) +
    Number(mismatch.witness !== undefined);
  const groups = [...Map.groupBy(all, changeIn).values()].map((alike) => ({
    ...(alike.toSorted((a, b) => rankOf(b) - rankOf(a))[0] as Weighed),
    explains: unique(alike.flatMap(({ explains }) => explains)),
  }));
  return groups.sort((a, b) => rankOf(b) - rankOf(a));
}

/** Where there is a way out at each of two ends, the other ends are only witnesses. */
function restsOnGuess({ ends, ways }: Mismatch, { guessed }: Selection): boolean {
  const parties = ways.length > 1 ? ways.map(({ end }) => end) : ends;
  return [...guessed].some(({ text }) => parties.some(({ node }) => node?.file === text));
}

function sourceFor(file: ConfigurationFile, { aside }: Selection): Source {
  const elements = aside.has(file) ? [] : file.elements;
  return {
    kind: 'config',
    name: file.text.name,
    lines: file.text.lines,
    elements: unique(elements.map(({ nf }) => nf)),
    software: unique(file.elements.map(({ software }) => software)),
    addresses: unique(elements.flatMap(hostsOf)),
    exact: file.isExact,
    start: 0,
    end: 0,
  };
}
