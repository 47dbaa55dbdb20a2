// An element that says itself why it cannot start.
import { isOthersEndpoint } from '../../findings/observation';
import { endOf } from '../../findings/spans';
import { nfLabel } from '../../flows/nf';
import type { Remedy } from '../diagnosis';
import { ownWord } from '../grounds';
import { EXITS, type Family, type Hypothesis, manual, needing, OUTAGES, RECOVERED, reconfigure } from '../hypothesis';
import { DIRECT, firstOf, type Item, only, type Scene } from '../scene';
import { addressesLostWith } from '../waiting';

/** The most particular first. */
const REASONS = ['module-missing', 'config-invalid', 'device-failed', 'bind-failed', 'startup-failed'] as const;
type Reason = Item<(typeof REASONS)[number]>;

export const startUp: Family = (scene) =>
  [...Map.groupBy(scene.of(...REASONS), ({ about }) => about)].map(([nf, own]) => failedStart(scene, nf, own));

function failedStart(scene: Scene, nf: string | null, own: readonly Reason[]): Hypothesis {
  // When one fault was mended and the next start failed for another, the latest is the one that stands.
  const latest = own.filter(({ end }) => end >= endOf(own) - 5);
  const causes = latest.toSorted((a, b) => REASONS.indexOf(a.signal) - REASONS.indexOf(b.signal));
  const [category, why, remedy] = reasonOf(scene, nf, causes);
  const who = nf ? nfLabel(nf) : (firstOf(only(own, 'startup-failed'), 'unit') ?? firstOf(own, 'program') ?? 'program');
  const back = scene.readyAfter(nf, own);
  const errors = scene.alongside(causes, 'error').filter(({ reporter }) => reporter === nf);
  const saysWhy = causes[0]?.signal !== 'startup-failed';
  return {
    nf,
    category,
    title: `${who} ${back ? 'failed to start, since recovered' : 'cannot start'}`,
    summary: `The ${who} ${back ? 'could not' : 'cannot'} start: ${why}.${back ? ' A later start succeeded.' : ''}`,
    grounds: ownWord(nf, saysWhy ? 'It says why it cannot start.' : 'It is seen to exit as it starts.', causes),
    supersedes: saysWhy ? [...EXITS, ...OUTAGES] : OUTAGES,
    causes: [...(saysWhy ? [] : errors.slice(0, 1)), ...causes, ...scene.troublesAbout(nf)],
    explains: [
      ...own,
      ...scene.alongside(causes, 'crash').filter(({ about }) => about === nf),
      ...addressesLostWith(scene, nf),
      ...callsWithoutSocket(scene, nf, causes),
    ],
    support: [...errors, ...(back ? [back] : [])],
    breaks: needing(nf),
    forEveryone: true,
    over: back !== undefined,
    remedy: back && remedy.kind === 'manual' ? RECOVERED : remedy,
    ...(back ? undefined : whileRunning(scene, nf, causes, why)),
  };
}

/** It runs all the same, so it accounts for less of what else fails. */
function whileRunning(
  scene: Scene,
  nf: string | null,
  causes: readonly Reason[],
  why: string,
): Pick<Hypothesis, 'title' | 'summary' | 'breaks'> | undefined {
  const [binds, who] = [only(causes, 'bind-failed'), nfLabel(nf)];
  if (binds.length === 0) return undefined;
  const isSetUp = scene.completions('ng_setup').some(({ reporter, end }) => reporter === nf && end >= endOf(binds));
  if (nf === 'gnb' && binds.every(({ link, caught }) => link === 'n3' && (caught || isSetUp)))
    return { title: 'gNB has no N3', summary: `The gNB runs without N3: ${why}.`, breaks: needing('upf') };
  // With no start that succeeded since, what it writes later is the first copy's.
  const goesOn = scene.facts.sources.some(
    (source) => source.kind === 'log' && source.elements.join() === nf && source.end > endOf(causes) + 1,
  );
  const wasUp = scene.about(nf, 'ready').some(({ start }) => start > 0 && start < endOf(binds));
  if (nf === null || firstOf(binds, 'errno') !== 'EADDRINUSE' || !wasUp || !goesOn) return undefined;
  return {
    title: `A second ${who} cannot start`,
    summary: `The ${who} was started again while it ran: ${why}.`,
    breaks: [],
  };
}

/** A gNB that has no socket for N2 goes on to say that it has no AMF. */
function callsWithoutSocket(scene: Scene, nf: string | null, causes: readonly Reason[]): Item[] {
  if (nf !== 'gnb' || !only(causes, 'bind-failed').some(({ link }) => link === 'n2')) return [];
  return scene.about('amf', ...DIRECT).filter(({ reporter, address }) => reporter === nf && address === undefined);
}

type Reading = readonly [category: string, why: string, remedy: Remedy];

const thenStart = (nf: string | null): string =>
  `Then start the ${nfLabel(nf)}. A restart alone will fail in the same way.`;
const inBrackets = (text: string | undefined): string => (text ? ` (${text})` : '');

function reasonOf(scene: Scene, nf: string | null, causes: readonly Reason[]): Reading {
  switch (causes[0]?.signal) {
    case 'module-missing':
      return missingModule(nf, firstOf(only(causes, 'module-missing'), 'module'));
    case 'config-invalid':
      return invalidConfig(nf, only(causes, 'config-invalid'));
    case 'device-failed':
      return unavailableDevice(nf, only(causes, 'device-failed'));
    case 'bind-failed':
      return failedBind(scene, nf, only(causes, 'bind-failed'));
    default:
      return ['start-up-failure', 'it exits during start-up', manual('Mend what the cited lines name.', thenStart(nf))];
  }
}

function missingModule(nf: string | null, module = 'module'): Reading {
  const step = `Install and load a supported ${module} on the host itself, for the running kernel, and have it load at boot.`;
  return ['missing-module', `the host lacks a usable ${module}`, manual(step, thenStart(nf))];
}

function invalidConfig(nf: string | null, causes: readonly Item<'config-invalid'>[]): Reading {
  const [file, line, key] = [firstOf(causes, 'file'), firstOf(causes, 'line'), firstOf(causes, 'key')];
  const place = inBrackets([file, line && `line ${line}`, key && `at ${key}`].filter(Boolean).join(', '));
  // An older file lacks what a newer release demands, so going back would not help.
  const remedy = causes.some(({ outdated }) => outdated)
    ? manual(
        `Add what this release requires${inBrackets(key)}, from its sample configuration, or go back to the previous release.`,
        thenStart(nf),
      )
    : reconfigure(nf, `Correct the file${place}, and check that it parses.`);
  return ['invalid-config', `its configuration is not valid${place}`, remedy];
}

function unavailableDevice(nf: string | null, causes: readonly Item<'device-failed'>[]): Reading {
  const device = firstOf(causes.toReversed(), 'device') ?? firstOf(causes, 'file');
  const steps: Readonly<Record<string, string>> = {
    EBUSY: `Stop the other process that holds ${device}, often a packaged ${nfLabel(nf)} service, or give this one a device of its own.`,
    EEXIST: `Delete ${device}, which an earlier run left behind, with ip link delete. In Kubernetes, deleting the pod does so too.`,
  };
  const step =
    steps[firstOf(causes, 'errno') ?? ''] ?? `Make ${device} exist, and give the ${nfLabel(nf)} the right to open it.`;
  return [
    'device-unavailable',
    `it cannot open ${device}${inBrackets(firstOf(causes, 'reason'))}`,
    manual(step, thenStart(nf)),
  ];
}

function failedBind(scene: Scene, nf: string | null, causes: readonly Item<'bind-failed'>[]): Reading {
  const endpoint = [firstOf(causes, 'address'), firstOf(causes, 'port')].filter(Boolean).join(':') || 'its address';
  const isTaken = firstOf(causes, 'errno') === 'EADDRINUSE';
  const holder = scene.of('listening').find((each) => causes.some((cause) => isOthersEndpoint(cause, each)));
  if (isTaken && holder) {
    const step = `Give the ${nfLabel(nf)} an address or a port of its own.`;
    return ['address-in-use', `${endpoint} is where the ${nfLabel(holder.about)} listens`, reconfigure(nf, step)];
  }
  if (isTaken) {
    const step = `Find the process that listens on ${endpoint}, often a second ${nf ? nfLabel(nf) : 'copy of it'}, and stop the one that should not run.`;
    return ['address-in-use', `another process already listens on ${endpoint}`, manual(step, thenStart(nf))];
  }
  const address = firstOf(causes, 'address') ?? 'its address';
  return [
    'bind-failure',
    `it cannot listen on ${endpoint}${inBrackets(firstOf(causes, 'reason'))}`,
    othersLackAddresses(scene, nf, causes)
      ? manual(
          `Others lack their addresses too, so look at the host before any file: give it ${address}, or bring up its interface.`,
          thenStart(nf),
        )
      : reconfigure(nf, `Give it an address that this host has, or give the host ${address}.`),
  ];
}

/** Several files are seldom wrong in the same way at once. */
function othersLackAddresses(scene: Scene, nf: string | null, causes: readonly Item<'bind-failed'>[]): boolean {
  const lacks = ({ errno }: Item<'bind-failed'>): boolean => errno === 'EADDRNOTAVAIL';
  return causes.some(lacks) && scene.alongside(causes, 'bind-failed').some((each) => each.about !== nf && lacks(each));
}
