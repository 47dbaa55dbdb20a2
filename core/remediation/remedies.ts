import type { RootCause } from '../diagnosis/diagnosis';
import type { Element } from '../findings/facts';
import { nfLabel } from '../flows/nf';
import { printable } from '../wording';
import type { Intent } from './draft';
import type { Target } from './target';

/** Turns what would cure a cause into actions of the vocabulary. */
export async function intentsFor(cause: RootCause, elements: readonly Element[], target: Target): Promise<Intent[]> {
  const { remedy, summary } = cause;
  const because = (reason: string): string => printable(`${summary} ${reason}`);
  switch (remedy.kind) {
    case 'restart':
      return [
        {
          action: 'restart_nf',
          args: { nf: remedy.nf },
          justification: because(`Restarting the ${nfLabel(remedy.nf)} is the smallest change that can bring it back.`),
        },
      ];
    case 'config': {
      const usualName = configNameOf(remedy.nf, elements);
      const path = (await target.files?.find(remedy.nf, usualName).catch(() => undefined)) ?? usualName;
      const justification = because(
        `A restart alone would load the same settings again, so the ${nfLabel(remedy.nf)}'s file has to change.`,
      );
      const { setting, steps } = remedy;
      return [
        {
          justification,
          steps,
          ...(setting
            ? { action: 'set_config', args: { path, key: setting.key, value: setting.to } }
            : { action: 'revert_config', args: { path } }),
        },
      ];
    }
    case 'reseed':
      // Each needs its own approval, so for more than a few the fix is a bulk job for a person.
      if (remedy.count > remedy.supis.length)
        return [
          observe(cause, [
            `Provision the ${remedy.count.toLocaleString('en')} affected subscribers again in one batch, after checking why so many are wrong.`,
          ]),
        ];
      return remedy.supis.map((supi) => ({
        action: 'reseed_subscriber',
        args: { imsi: supi.replace('imsi-', '') },
        justification: because(
          'Provisioning it again touches nobody else. The SIM may be unknown or limited on purpose, and reseeding can reset its SQN.',
        ),
      }));
    case 'action':
      return [{ action: remedy.action, args: remedy.args, justification: because(remedy.reason) }];
    case 'manual':
      return [observe(cause, remedy.steps)];
  }
}

export function observe(cause: RootCause, steps: readonly string[], reason?: string): Intent {
  const why =
    reason ??
    (cause.over
      ? 'The fault itself is over, so no change to an element would help.'
      : cause.nf === null
        ? 'A change made now would be a guess.'
        : 'The fix is outside what Dispatch can change.');
  return {
    action: 'observe_only',
    args: {},
    justification: printable(`${cause.summary} ${why}`),
    steps: steps.map(printable),
  };
}

/** The name that an NF's log gives its file. An NF whose log is absent most likely runs the same software as its neighbours. */
export function configNameOf(nf: string, elements: readonly Element[]): string {
  const isFree5gc = nf !== 'gnb' && elements.some(({ config }) => config?.endsWith('cfg.yaml'));
  return elements.find((element) => element.nf === nf)?.config ?? (isFree5gc ? `${nf}cfg.yaml` : `${nf}.yaml`);
}
