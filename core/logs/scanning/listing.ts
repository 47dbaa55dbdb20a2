/** Gives each different item a place. Most are the same as the one before, which costs no key. */
export class Listing<Item> {
  items: Item[] = [];
  private readonly places = new Map<string, number>();
  private last = 0;

  constructor(
    private readonly keyOf: (item: Item) => string,
    /** It may be false for two that are the same. */
    private readonly isPlainlySame: (a: Item, b: Item) => boolean,
  ) {}

  placeOf(item: Item): number {
    const before = this.items[this.last];
    if (before !== undefined && this.isPlainlySame(before, item)) return this.last;
    const key = this.keyOf(item);
    // A substring would keep its whole line alive.
    if (!this.places.has(key)) this.places.set(key, this.items.push(structuredClone(item)) - 1);
    this.last = this.places.get(key) as number;
    return this.last;
  }

  /** Whoever holds `items` keeps them as they are. */
  restart(): void {
    this.items = [];
    this.places.clear();
  }
}
