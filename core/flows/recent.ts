/** A map that forgets: an entry lasts until `age` has been called twice since it was set. */
export class Recent<Key, Value> {
  private young = new Map<Key, Value>();
  private old = new Map<Key, Value>();

  get(key: Key): Value | undefined {
    return this.young.get(key) ?? this.old.get(key);
  }

  set(key: Key, value: Value): void {
    this.young.set(key, value);
  }

  age(): void {
    this.old = this.young;
    this.young = new Map();
  }
}
