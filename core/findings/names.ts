import { isSupi } from '../protocols/identities';
import { NOBODY, type Roster } from './sighting';

/** Numbers subscribers as they are first named. */
export class Names implements Roster {
  private readonly numbers = new Map<string, number>();
  private readonly names: string[] = [];
  /** So many of the first names are not in `numbers` yet. With captures alone, nobody ever looks one up. */
  private unlisted = 0;

  get size(): number {
    return this.names.length;
  }

  numberOf(name: string | undefined): number {
    if (name === undefined) return NOBODY;
    const known = this.find(name);
    if (known !== undefined) return known;
    this.numbers.set(name, this.names.length);
    return this.names.push(name) - 1;
  }

  /** The same, for a name that is asked about only this once. A million of them then need no entry in a map. */
  numberOnce(name: string): number {
    return this.find(name) ?? this.names.push(name) - 1;
  }

  /** The same, for a name that its caller has not given before. Others may ask about it later. */
  numberOfNext(name: string | undefined): number {
    if (name === undefined || this.unlisted < this.names.length) return this.numberOf(name);
    this.names.push(name);
    return this.unlisted++;
  }

  nameOf(subscriber: number): string {
    return this.names[subscriber] ?? '';
  }

  hasSupi(subscriber: number): boolean {
    return subscriber !== NOBODY && isSupi(this.nameOf(subscriber));
  }

  private find(name: string): number | undefined {
    for (; this.unlisted > 0; this.unlisted--) this.numbers.set(this.nameOf(this.unlisted - 1), this.unlisted - 1);
    return this.numbers.size > 0 ? this.numbers.get(name) : undefined;
  }
}
