import { isSupi, subscriberKey } from '../protocols/identities';

/** One subscriber under every identity that has been joined so far. Read it only after the last message. */
export class Subscriber {
  private mergedInto: Subscriber | undefined;

  constructor(private identity: string | undefined) {}

  get root(): Subscriber {
    let root: Subscriber = this;
    while (root.mergedInto) root = root.mergedInto;
    if (root !== this) this.mergedInto = root;
    return root;
  }

  /** The SUPI, else a concealed SUCI, else nothing. */
  get name(): string | undefined {
    return this.root.identity;
  }

  get hasSupi(): boolean {
    return isSupi(this.name ?? '');
  }

  /** Two different SUPIs are two people, whatever else they share. */
  merge(other: Subscriber | undefined): void {
    const [kept, gone] = [this.root, other?.root];
    if (!gone || kept === gone || (kept.hasSupi && gone.hasSupi)) return;
    if (gone.hasSupi || kept.identity === undefined) kept.identity = gone.identity;
    gone.mergedInto = kept;
  }
}

/** Identifiers that the network hands out, takes back and hands out again. */
export type Handle = `${'tmsi' | 'rand' | 'tunnel' | 'address'} ${string}`;

export class Subscribers {
  private readonly byIdentity = new Map<string, Subscriber>();
  private readonly holders = new Map<Handle, Subscriber>();

  named(identity: string): Subscriber {
    let subscriber = this.byIdentity.get(identity);
    if (subscriber) return subscriber;
    const key = subscriberKey(/^\d+$/.test(identity) ? `imsi-${identity}` : identity);
    subscriber = this.byIdentity.get(key) ?? new Subscriber(key);
    this.byIdentity.set(identity, subscriber).set(key, subscriber);
    return subscriber;
  }

  assign(handle: Handle, holder: Subscriber): void {
    this.holders.set(handle, holder);
  }

  /** Whoever shows a handle is its holder. */
  present(handle: Handle, subscriber: Subscriber): void {
    const holder = this.holders.get(handle);
    if (holder) holder.merge(subscriber);
    else this.holders.set(handle, subscriber);
  }

  release(handle: Handle, holder: Subscriber): void {
    if (this.holders.get(handle)?.root === holder.root) this.holders.delete(handle);
  }

  /** The SUPI behind each concealed SUCI that the capture reveals. */
  revealed(): Map<string, string> {
    const found = new Map<string, string>();
    for (const [identity, { name }] of this.byIdentity) if (name && name !== identity) found.set(identity, name);
    return found;
  }
}
