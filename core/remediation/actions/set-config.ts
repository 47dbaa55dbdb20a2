import { isScalar, parseDocument, stringify } from 'yaml';
import * as z from 'zod';
import type { Action } from '../action';
import { OutOfReach } from '../target';
import { byHand, RelativePath, rewrite } from './file-change';

export const setConfig: Action<{ path: string; key: string; value: string }> = {
  label: 'Change one setting',
  args: z.strictObject({
    path: RelativePath,
    key: z.string().regex(/^[\w-]+(\.[\w-]+|\[\d+\])*$/, 'expected a key such as amf.tai[0].tac'),
    value: z.string().regex(/^[^\p{Cc}]{1,500}$/u, 'expected one line of text'),
  }),
  async plan({ path, key, value }, setting) {
    const { target, cause } = setting;
    const title = `Set ${key} in ${path}`;
    if (!target.files) {
      const known =
        cause.remedy.kind === 'config' && cause.remedy.setting?.key === key
          ? cause.remedy.setting.from
          : '(its present value)';
      return byHand(
        title,
        path,
        { byHand: `In ${path}, set ${key} to ${value}.` },
        [`-${key}: ${known}`, `+${key}: ${value}`],
        setting,
      );
    }
    const file = await target.files.read(path);
    const text = withValue(file.text, key, value, path);
    if (text === file.text) throw new OutOfReach(`${key} in ${path} is already ${value}`);
    return rewrite(title, file, text, setting);
  },
};

/** Replaces the characters of one value and no others, so comments, layout and line endings stay as they are. */
export function withValue(text: string, key: string, value: string, path: string): string {
  const steps = key.split(/[.[\]]+/).filter(Boolean);
  const document = parseDocument(text);
  if (document.errors[0])
    throw new OutOfReach(`${path} is not valid YAML: ${document.errors[0].message.split('\n')[0]}`);
  const node = document.getIn(steps, true);
  if (!isScalar(node) || !node.range || node.type?.startsWith('BLOCK'))
    throw new OutOfReach(`${path} has no single-line value at ${key}`);
  const [start, end] = node.range;
  // A bare 070 stays 070, as the cores read it. Whatever YAML would take for more than a value is quoted.
  const bare = node.type === 'PLAIN' && /^[\w./+-]+$/.test(value) && value !== '-';
  const written = bare
    ? value
    : stringify(value, {
        defaultStringType: node.type === 'QUOTE_SINGLE' ? 'QUOTE_SINGLE' : 'QUOTE_DOUBLE',
        lineWidth: 0,
      }).trimEnd();
  return `${text.slice(0, start)}${start === end && text[start - 1] !== ' ' ? ' ' : ''}${written}${start === end && text[end] === '#' ? ' ' : ''}${text.slice(end)}`;
}
