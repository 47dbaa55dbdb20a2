import { isSupi } from '../protocols/identities';
import { NOBODY, type Roster } from './sighting';

/** Numbers subscribers as they are first named. */
export class Names implements Roster {
  private readonly numbers = new Map<string, number>();
  private readonly names: string[] = [];

  get size(): number {
    return this.names.length;
  }

  numberOf(name: string | undefined): number {
    if (name === undefined) return NOBODY;
    const known = this.numbers.get(name);
    if (known !== undefined) return known;
    this.numbers.set(name, this.names.length);
    return this.names.push(name) - 1;
  }

  /** The same, for a name that is asked about only this once. A million of them then need no entry in a map. */
  numberOnce(name: string): number {
    return (this.numbers.size > 0 ? this.numbers.get(name) : undefined) ?? this.names.push(name) - 1;
  }

  nameOf(subscriber: number): string {
    return this.names[subscriber] ?? '';
  }

  hasSupi(subscriber: number): boolean {
    return subscriber !== NOBODY && isSupi(this.nameOf(subscriber));
  }
}
