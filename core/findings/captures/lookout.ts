import type { Flows } from '../../flows/flows';
import type { Party, Servers, Site } from '../../flows/peers';
import type { Subscriber } from '../../flows/subscribers';
import { memo } from '../../protocols/memo';
import type { Sighter } from '../sighter';
import { NOBODY, type Scope } from '../sighting';

/** What every sighting from the same captures is made with. */
export class Lookout {
  readonly scopeOf = memo((site: Site | undefined) =>
    memo((servers: Servers): Scope => {
      const { instances } = this.flows;
      return {
        gnb: site && instances.of(site.gnb),
        location: site?.location,
        instances: instances.serving(servers.parties),
      };
    }),
  );
  readonly scopeAt = memo((party: Party): Scope => ({ instances: [this.flows.instances.of(party)] }));
  /** By root, 2 more than its number in the roster. 0 where that has not been asked yet. */
  private readonly numbers: Uint32Array;

  constructor(
    readonly flows: Flows,
    readonly sighter: Sighter,
  ) {
    this.numbers = new Uint32Array(flows.subscribers.rows.size);
  }

  /** In the roster. */
  numberOf(subscriber: Subscriber): number {
    const root = this.flows.subscribers.rootOf(subscriber);
    this.numbers[root] ||= this.sighter.names.numberOfNext(this.flows.subscribers.nameOf(root)) - NOBODY + 1;
    return (this.numbers[root] as number) + NOBODY - 1;
  }
}
