// An element that says itself why it cannot start.
import { nfLabel } from '../../flows/nf';
import type { Signal } from '../../flows/signal';
import type { Remedy } from '../diagnosis';
import { type Family, type Hypothesis, manual, needing, reconfigure, WEIGHT } from '../hypothesis';
import { endOf, type Item, type Scene, valueIn } from '../scene';

/** The most particular first. */
const REASONS: readonly Signal[] = [
  'module-missing',
  'config-invalid',
  'device-failed',
  'bind-failed',
  'startup-failed',
];

export const startUp: Family = (scene) =>
  [...Map.groupBy(scene.of(...REASONS), ({ about }) => about)].map(([nf, own]) => failedStart(scene, nf, own));

function failedStart(scene: Scene, nf: string | null, own: readonly Item[]): Hypothesis {
  // When one fault was mended and the next start failed for another, the latest is the one that stands.
  const latest = own.filter(({ end }) => end >= endOf(own) - 5);
  const causes = latest.toSorted((a, b) => REASONS.indexOf(a.signal) - REASONS.indexOf(b.signal));
  const [category, why, remedy] = reasonOf(nf, causes);
  const who = nf ? nfLabel(nf) : (valueIn(own, 'unit') ?? own[0]?.entry.split(' log:')[0] ?? 'program');
  const back = scene.readyAfter(nf, own);
  const errors = scene.alongside(causes, 'error').filter(({ reporter }) => reporter === nf);
  return {
    nf,
    category,
    title: `${who} ${back ? 'failed to start, since recovered' : 'cannot start'}`,
    summary: `The ${who} ${back ? 'could not' : 'cannot'} start: ${why}.${back ? ' A later start succeeded.' : ''}`,
    weight: nf === null ? WEIGHT.hinted : category === 'start-up-failure' ? WEIGHT.shown + 0.01 : WEIGHT.stated,
    causes: [...(category === 'start-up-failure' ? errors.slice(0, 1) : []), ...causes, ...scene.troublesAbout(nf)],
    explains: [
      ...own,
      ...scene.alongside(causes, 'crash').filter(({ about }) => about === nf),
      ...(nf === 'upf' ? scene.of('pool-exhausted') : []),
    ],
    support: [...errors, ...(back ? [back] : [])],
    breaks: needing(nf),
    forEveryone: true,
    healed: back !== undefined,
    remedy,
  };
}

function reasonOf(nf: string | null, causes: readonly Item[]): [category: string, why: string, remedy: Remedy] {
  const value = (name: string): string | undefined => valueIn(causes, name);
  const [label, reason] = [nfLabel(nf), value('reason')];
  const then = `Then start the ${label}. A restart alone will fail in the same way.`;
  switch (causes[0]?.signal) {
    case 'module-missing':
      return [
        'missing-module',
        `the host lacks a usable ${value('module')}`,
        manual(
          `Install and load a supported ${value('module')} on the host itself, for the running kernel, and have it load at boot.`,
          then,
        ),
      ];
    case 'config-invalid': {
      const place = [value('file'), value('line') && `line ${value('line')}`, value('key') && `at ${value('key')}`]
        .filter(Boolean)
        .join(', ');
      const why = `its configuration is not valid${place && ` (${place})`}`;
      // An older file lacks what a newer release demands, so going back would not help.
      const outdated = causes.some(({ entry }) =>
        /value required|config version|change the configuration file/.test(entry),
      );
      const step = outdated
        ? `Add what this release requires${value('key') ? ` (${value('key')})` : ''}, from its sample configuration, or go back to the previous release.`
        : `Correct the file${place && ` (${place})`}, and check that it parses.`;
      return ['invalid-config', why, outdated ? manual(step, then) : reconfigure(nf, step)];
    }
    case 'device-failed': {
      const device = causes.findLast(({ values }) => values.device)?.values.device ?? value('file');
      const step = /busy/i.test(reason ?? '')
        ? `Stop the other process that holds ${device}, often a packaged ${label} service, or give this one a device of its own.`
        : `Make ${device} exist, and give the ${label} the right to open it.`;
      return ['device-unavailable', `it cannot open ${device}${reason ? ` (${reason})` : ''}`, manual(step, then)];
    }
    case 'bind-failed': {
      const endpoint =
        [causes.find(({ address }) => address)?.address, value('port')].filter(Boolean).join(':') || 'its address';
      if (/in use/i.test(reason ?? '')) {
        return [
          'address-in-use',
          `another process already listens on ${endpoint}`,
          manual(
            `Find the process that listens on ${endpoint}, often a second ${label}, and stop the one that should not run.`,
            then,
          ),
        ];
      }
      return [
        'bind-failure',
        `it cannot listen on ${endpoint}${reason ? ` (${reason})` : ''}`,
        reconfigure(nf, `Give it an address that this host has, or give the host ${endpoint}.`),
      ];
    }
    default:
      return ['start-up-failure', 'it exits during start-up', manual('Mend what the cited lines name.', then)];
  }
}
