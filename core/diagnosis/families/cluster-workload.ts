// An NF whose pods the cluster itself says that it cannot run.
import { nfLabel } from '../../flows/nf';
import type { Signal } from '../../flows/signal';
import type { Remedy } from '../diagnosis';
import { act, type Family, manual, needing, WEIGHT } from '../hypothesis';
import type { Item } from '../scene';

type Reading = readonly [category: string, title: string, remedy: (values: Item['values']) => Remedy];

const undo = (deployment: string, revision: string, reason: string): Remedy =>
  act('rollout_undo', { deployment, revision }, reason);

const READINGS: Readonly<Partial<Record<Signal, Reading>>> = {
  'scaled-to-zero': [
    'scaled-to-zero',
    'scaled to zero',
    ({ workload: deployment = '' }) =>
      act(
        'scale_deployment',
        { deployment, replicas: '1' },
        'One replica brings it back. A restart would start no pod.',
      ),
  ],
  'config-missing': [
    'missing-configmap',
    'lacks a ConfigMap',
    ({ workload: deployment = '', configmap, revision, pointer }) => {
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
    },
  ],
  'bad-image': [
    'bad-image',
    'has an image that cannot be pulled',
    ({ workload: deployment = '', container = '', image, before }) =>
      before
        ? act('set_image', { deployment, container, image: before }, `Its revision before ran ${before}.`)
        : manual(
            `Check that ${image} exists, and that the cluster may pull it. No earlier revision names another image.`,
          ),
  ],
  'out-of-memory': [
    'out-of-memory',
    'runs out of memory',
    ({ workload: deployment = '', container, limit = '' }) => {
      const [, amount, unit] = /^([\d.]+)([A-Za-z]*)$/.exec(limit) ?? [];
      if (!amount)
        return manual('It has no memory limit, so its node is short of memory. Give it a request, or move it.');
      const containers = [{ name: container, resources: { limits: { memory: `${Number(amount) * 2}${unit}` } } }];
      return act(
        'patch_deployment',
        { deployment, type: 'strategic', patch: JSON.stringify({ spec: { template: { spec: { containers } } } }) },
        'Twice the limit gives it room. If it is leaking, that only buys time.',
      );
    },
  ],
  'crash-loop': [
    'crash-loop',
    'in a crash loop',
    ({ workload = '', revision }) =>
      revision
        ? undo(
            workload,
            revision,
            `A restart would crash in the same way, so this goes back to revision ${revision}. That helps only if the rollout brought the fault.`,
          )
        : manual(
            `Read why it stops, with: kubectl logs --previous. It has no earlier revision, and the cluster is already restarting it.`,
          ),
  ],
};

export const clusterWorkload: Family = (scene) =>
  scene.items.flatMap((item) => {
    const { signal, about: nf, entry, values, alarm } = item;
    const [category, title, remedyFor] = READINGS[signal] ?? [];
    if (!alarm || !category || !remedyFor) return [];
    const remedy = remedyFor(values);
    return {
      nf,
      category,
      title: `${nfLabel(nf)} ${title}`,
      summary: `${entry}.`,
      // A crash loop gives way to the NF's own word on why it cannot start.
      weight: signal === 'crash-loop' ? WEIGHT.stated - 0.01 : WEIGHT.stated + 0.01,
      causes: [item, ...scene.troublesAbout(nf)],
      explains: [
        ...scene.about(nf, 'crash', 'startup-failed', 'restarted'),
        ...(nf === 'mongodb' ? scene.of('database-unreachable', 'subscriber-unknown') : []),
      ],
      breaks: needing(nf),
      forEveryone: true,
      remedy:
        values.kind === 'Deployment' || remedy.kind === 'manual'
          ? remedy
          : manual(`Mend the ${values.kind} ${values.workload} by hand: Dispatch changes only Deployments.`),
    };
  });
