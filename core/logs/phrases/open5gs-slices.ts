import { sliceIn } from '../groups';
import type { SliceLists } from '../phrase';

const HEADINGS = [
  ['subscribed', 'Number of Subscribed'],
  ['requested', 'Number of Requested'],
  ['served', '(gNB)'],
] as const;

/** The AMF lists the subscribed, the requested and the gNB's slices, each under its own heading. */
export function readSliceLists(messages: readonly string[]): SliceLists {
  const lists: SliceLists = {};
  let list: keyof SliceLists = 'requested';
  for (const message of messages) {
    list = HEADINGS.find(([, heading]) => message.includes(heading))?.[0] ?? list;
    const [, sst, sd] = /S_NSSAI\[SST:(\d+) SD:0x(\w+)/.exec(message) ?? [];
    const slice = sliceIn({ sst, sd });
    if (slice) lists[list] = [...(lists[list] ?? []), slice];
  }
  return lists;
}
