/** The first `push` to an array makes room for seventeen. Most lists in a message have one item, and these are made to size. */
export function appended<Item>(list: readonly Item[], item: Item): readonly Item[] {
  if (list.length === 0) return [item];
  return list.length === 1 ? [list[0] as Item, item] : [...list, item];
}
