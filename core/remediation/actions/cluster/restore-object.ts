import * as z from 'zod';
import type { Action } from '../../action';
import { getObject, ObjectName, parseObject } from '../../kubectl';
import { changeObject, clusterOf, KINDS } from './object-change';

/** Only a rollback proposes this, with the object as it was before an executed change: empty if there was none. */
export const restoreObject: Action<{ kind: (typeof KINDS)[number]; name: string; text: string }> = {
  label: 'Put an object back',
  args: z.strictObject({ kind: z.enum(KINDS), name: ObjectName, text: z.string() }),
  async plan({ kind, name, text }, setting) {
    const common = { kind, name, title: `Roll back ${kind}/${name}` };
    if (text === '') return changeObject(setting, { ...common, args: ['delete', kind, name] });
    const present = await getObject(clusterOf(setting), kind, name);
    const old = parseObject(text);
    // What kubectl and the controllers have noted on it stays.
    const annotations = { ...Object(present?.metadata.annotations), ...Object(old.metadata.annotations) };
    const input = JSON.stringify({ ...old, metadata: { ...old.metadata, annotations } });
    return changeObject(setting, { ...common, args: [present ? 'replace' : 'create', '--filename=-'], input });
  },
};
