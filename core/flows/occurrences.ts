import type { Origin } from '../capture/packet';
import { Dictionary, wordOf } from '../trace/dictionary';
import { Shapes } from '../trace/shapes';

/** Which of an item's fields are held in which way. */
export interface Fields<Item> {
  /** Those that many items have in common. */
  readonly shared: readonly (keyof Item)[];
  readonly origins: readonly (keyof Item)[];
  readonly numbers: readonly (keyof Item)[];
  readonly texts: readonly (keyof Item)[];
}

/** A list of things that happened, which holds no object for any one of them. An outage makes millions. */
export class Occurrences<Item extends object> {
  size = 0;
  private numbers = new Float64Array(0);
  private texts: unknown[] = [];
  private readonly width: number;

  constructor(
    private readonly fields: Fields<Item>,
    private readonly files = new Dictionary(),
    private readonly shapes = new Shapes<Partial<Item>>(),
  ) {
    this.width = 1 + 3 * fields.origins.length + fields.numbers.length;
  }

  add(item: Item): void {
    const { shared, origins, numbers, texts } = this.fields;
    let at = this.size++ * this.width;
    if (at === this.numbers.length) this.numbers = longer(this.numbers, Math.max(at, 16 * this.width));
    const shape: Partial<Item> = {};
    for (const name of shared) shape[name] = item[name];
    this.numbers[at++] = this.shapes.codeOf(shape);
    for (const name of origins) {
      const origin = item[name] as Origin | undefined;
      this.numbers[at++] = this.files.codeOf(origin?.file);
      this.numbers[at++] = origin?.frame ?? 0;
      this.numbers[at++] = origin?.time ?? 0;
    }
    for (const name of numbers) this.numbers[at++] = (item[name] as number | undefined) ?? 0;
    for (const name of texts) this.texts.push(item[name]);
  }

  /** A new object each time. A number that was absent reads as 0. */
  at(index: number): Item {
    const { origins, numbers, texts } = this.fields;
    let at = index * this.width;
    const next = (): number => this.numbers[at++] as number;
    const item: Partial<Record<keyof Item, unknown>> = { ...this.shapes.at(next()) };
    for (const name of origins) {
      const origin = { file: wordOf(this.files.words, next()), frame: next(), time: next() };
      item[name] = origin.file === undefined ? undefined : origin;
    }
    for (const name of numbers) item[name] = next();
    for (const [place, name] of texts.entries()) item[name] = this.texts[index * texts.length + place];
    return item as Item;
  }

  *values(): Generator<Item> {
    for (let index = 0; index < this.size; index++) yield this.at(index);
  }

  /** In order of their first origin's time. */
  *inOrder(): Generator<Item> {
    const timeOf = (index: number): number => this.numbers[index * this.width + 3] as number;
    const order = Uint32Array.from({ length: this.size }, (_, index) => index);
    for (const index of order.sort((a, b) => timeOf(a) - timeOf(b) || a - b)) yield this.at(index);
  }

  copy(): Occurrences<Item> {
    const copy = new Occurrences(this.fields, this.files, this.shapes);
    copy.size = this.size;
    copy.numbers = this.numbers.slice(0, this.size * this.width);
    copy.texts = this.texts.slice();
    return copy;
  }
}

function longer(values: Float64Array, by: number): Float64Array<ArrayBuffer> {
  const more = new Float64Array(values.length + by);
  more.set(values);
  return more;
}
