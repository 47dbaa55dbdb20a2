import * as z from 'zod';
import type { Store } from './store';

/** Named things of one kind that the analyst has set up. */
export class Settings<Value> {
  constructor(
    private readonly store: Store,
    private readonly kind: string,
    private readonly schema: z.ZodType<Value>,
  ) {}

  get(name: string): Value | undefined {
    return this.store.documents(
      this.schema,
      'SELECT data FROM settings WHERE kind = ? AND name = ?',
      this.kind,
      name,
    )[0];
  }

  names(): string[] {
    return this.store
      .rows(z.object({ name: z.string() }), 'SELECT name FROM settings WHERE kind = ? ORDER BY name', this.kind)
      .map(({ name }) => name);
  }

  set(name: string, value: Value): void {
    this.store.change('INSERT OR REPLACE INTO settings VALUES (?, ?, ?)', this.kind, name, JSON.stringify(value));
  }

  remove(name: string): boolean {
    return this.store.change('DELETE FROM settings WHERE kind = ? AND name = ?', this.kind, name) > 0;
  }
}
