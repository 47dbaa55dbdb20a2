// Secretlint's rules, for the tokens of cloud and developer services. They are called directly: its runner is asynchronous.
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { Extent } from './values';

/** The first lets a comment in the text turn rules off. The next two take an address with its password, and the last reads files. */
const LEFT_OUT = /filter-comments|basicauth|database-connection-string|gcp/;
/** No token that they know is shorter. */
const COULD_HOLD_TOKEN = /[\w+/.-]{20}/;

let found: Extent[] = [];

const context = {
  createTranslator: () => () => undefined,
  report: ({ range }: { range: Extent }) => found.push(range),
};

const scanners = rules
  .filter(({ meta }) => !LEFT_OUT.test(meta.id))
  .map((rule) => rule.create(context as never, { enableIDScanRule: true } as never));

export function serviceTokensIn(content: string): Extent[] {
  found = [];
  if (COULD_HOLD_TOKEN.test(content))
    for (const scanner of scanners) scanner.file?.({ content, filePath: '' } as never);
  return found;
}
