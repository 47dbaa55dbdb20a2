// An NF whose pods the cluster itself says that it cannot run.
import { nfLabel } from '../../flows/nf';
import type { Remedy } from '../diagnosis';
import { ground } from '../grounds';
import { act, EXITS, type Family, manual, needing, OUTAGES } from '../hypothesis';
import type { Item } from '../scene';

const READINGS = {
  'scaled-to-zero': ['scaled-to-zero', 'scaled to zero'],
  'config-missing': ['missing-configmap', 'lacks a ConfigMap'],
  'bad-image': ['bad-image', 'has an image that cannot be pulled'],
  'out-of-memory': ['out-of-memory', 'runs out of memory'],
  'crash-loop': ['crash-loop', 'in a crash loop'],
} as const;
type Broken = keyof typeof READINGS;

export const clusterWorkload: Family = (scene) =>
  scene
    .of(...(Object.keys(READINGS) as Broken[]))
    .filter(({ alarm }) => alarm)
    .map((item) => {
      const { signal, about: nf, entry, kind, workload } = item;
      const [category, title] = READINGS[signal];
      const remedy = remedyFor(item);
      return {
        nf,
        category,
        title: `${nfLabel(nf)} ${title}`,
        summary: `${entry}.`,
        grounds: ground('stated', 'The cluster says so.', item),
        // A crash loop gives way to the NF's own word on why it cannot start.
        supersedes: [
          ...OUTAGES,
          'restarted-peer',
          ...EXITS.filter((exit) => exit !== category),
          ...(nf === 'mongodb' ? ['database'] : []),
        ],
        causes: [item, ...scene.troublesAbout(nf)],
        explains: [
          ...scene.about(nf, 'crash', 'startup-failed', 'restarted'),
          ...(nf === 'mongodb' ? scene.of('database-unreachable', 'subscriber-unknown') : []),
        ],
        breaks: needing(nf),
        forEveryone: true,
        remedy:
          kind === 'Deployment' || remedy.kind === 'manual'
            ? remedy
            : manual(`Mend the ${kind} ${workload} by hand: Dispatch changes only Deployments.`),
      };
    });

function remedyFor(item: Item<Broken>): Remedy {
  switch (item.signal) {
    case 'scaled-to-zero':
      return act(
        'scale_deployment',
        { deployment: item.workload, replicas: '1' },
        'One replica brings it back. A restart would start no pod.',
      );
    case 'config-missing':
      return withoutConfigMap(item);
    case 'bad-image':
      return earlierImage(item);
    case 'out-of-memory':
      return moreMemory(item);
    case 'crash-loop':
      return earlierRevision(item);
  }
}

const undo = (deployment: string, revision: number, reason: string): Remedy =>
  act('rollout_undo', { deployment, revision: `${revision}` }, reason);

function withoutConfigMap({ workload: deployment, configmap, revision, pointer }: Item<'config-missing'>): Remedy {
  if (revision) return undo(deployment, revision, `Revision ${revision} does not need it.`);
  if (!pointer)
    return manual(
      `Create the ConfigMap ${configmap} again from its source, such as its Helm chart. Nothing in the cluster says what it held.`,
    );
  const patch = [
    { op: 'test', path: `${pointer}/configMapRef/name`, value: configmap },
    { op: 'remove', path: pointer },
  ];
  return act(
    'patch_deployment',
    { deployment, type: 'json', patch: JSON.stringify(patch) },
    'Without the reference its pods can start. If the NF needs those variables, create the ConfigMap instead.',
  );
}

function earlierImage({ workload: deployment, container, image, before }: Item<'bad-image'>): Remedy {
  return before
    ? act('set_image', { deployment, container, image: before }, `Its revision before ran ${before}.`)
    : manual(`Check that ${image} exists, and that the cluster may pull it. No earlier revision names another image.`);
}

function moreMemory({ workload: deployment, container, limit = '' }: Item<'out-of-memory'>): Remedy {
  const [, amount, unit] = /^([\d.]+)([A-Za-z]*)$/.exec(limit) ?? [];
  if (!amount) return manual('It has no memory limit, so its node is short of memory. Give it a request, or move it.');
  const containers = [{ name: container, resources: { limits: { memory: `${Number(amount) * 2}${unit}` } } }];
  return act(
    'patch_deployment',
    { deployment, type: 'strategic', patch: JSON.stringify({ spec: { template: { spec: { containers } } } }) },
    'Twice the limit gives it room. If it is leaking, that only buys time.',
  );
}

function earlierRevision({ workload, revision }: Item<'crash-loop'>): Remedy {
  if (!revision)
    return manual(
      'Read why it stops, with: kubectl logs --previous. It has no earlier revision, and the cluster is already restarting it.',
    );
  return undo(
    workload,
    revision,
    `A restart would crash in the same way, so this goes back to revision ${revision}. That helps only if the rollout brought the fault.`,
  );
}
