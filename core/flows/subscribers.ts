import { isConcealed, isSupi, numberOfSupi, subscriberKey, tmsiOf } from '../protocols/identities';
import { NumberMap } from '../trace/numbers';
import { Rows } from '../trace/rows';

/** Whoever is behind one connection, name or session. Several may turn out to be the same, and then share a `rootOf`. */
export type Subscriber = number;
export const NO_ONE: Subscriber = 0;

export interface IdentityListener {
  identity(subscriber: Subscriber, text: string, time: number): void;
}

const COLUMNS = {
  mergedInto: 'u32',
  /** A place in `names`. */
  name: 'u32',
  hasSupi: 'u8',
  firstMessage: 'u32',
  lastMessage: 'u32',
} as const;

/** Joins identities into subscribers. */
export class Subscribers {
  readonly rows = new Rows(COLUMNS);
  private readonly names: (string | undefined)[] = [undefined];
  private readonly bySupi = new NumberMap();
  /** Those that are no SUPI. */
  private readonly byIdentity = new Map<string, Subscriber>();
  private readonly byConcealed = new Map<string, Subscriber>();
  private readonly byTmsi = new NumberMap();
  private byChallenge = new NumberMap();
  private byOldChallenge = new NumberMap();

  /** Those who were named by a SUCI that a key opened. */
  readonly deciphered = new Set<Subscriber>();

  constructor(
    private readonly listener?: IdentityListener,
    private readonly supiBehind?: (suci: string) => string | undefined,
  ) {}

  unnamed(): Subscriber {
    return this.rows.add();
  }

  named(identity: string, time: number): Subscriber {
    const number = numberOfSupi(identity);
    if (number === 0) return this.byIdentity.get(identity) ?? this.newlyNamed(identity, time);
    const known = this.bySupi.get(number);
    if (known !== NO_ONE) return known;
    const subscriber = this.add(identity, time);
    this.bySupi.set(number, subscriber);
    return subscriber;
  }

  rootOf(subscriber: Subscriber): Subscriber {
    const { mergedInto } = this.rows.columns;
    let root = subscriber;
    while (mergedInto[root] !== 0) root = mergedInto[root] as number;
    if (root !== subscriber) mergedInto[subscriber] = root;
    return root;
  }

  /** The SUPI, else a concealed SUCI, else nothing. */
  nameOf(subscriber: Subscriber): string | undefined {
    return this.names[this.rows.columns.name[this.rootOf(subscriber)] as number];
  }

  hasSupi(subscriber: Subscriber): boolean {
    return this.rows.columns.hasSupi[this.rootOf(subscriber)] === 1;
  }

  /** False if they stay apart: two different SUPIs are two people, whatever else they share. */
  merge(one: Subscriber, other: Subscriber): boolean {
    if (one === NO_ONE || other === NO_ONE) return false;
    const [kept, gone] = [this.rootOf(one), this.rootOf(other)];
    if (kept === gone) return true;
    const { mergedInto, name, hasSupi } = this.rows.columns;
    if (hasSupi[kept] && hasSupi[gone]) return false;
    if (hasSupi[gone] || name[kept] === 0) {
      name[kept] = name[gone] as number;
      hasSupi[kept] = hasSupi[gone] as number;
    }
    mergedInto[gone] = kept;
    return true;
  }

  /** The AMF hands a TMSI out, so whoever had it before has lost it. */
  assignTmsi(tmsi: number, holder: Subscriber, time: number): void {
    this.byTmsi.set(tmsi, holder);
    this.listener?.identity(holder, tmsiOf(tmsi), time);
  }

  /** Whoever shows a TMSI is its holder. */
  presentTmsi(tmsi: number, subscriber: Subscriber, time: number): void {
    const holder = this.byTmsi.get(tmsi);
    if (holder === NO_ONE) this.assignTmsi(tmsi, subscriber, time);
    else this.merge(holder, subscriber);
  }

  /** `NO_ONE` if nobody is known to hold it. */
  holderOfTmsi(tmsi: number): Subscriber {
    return this.byTmsi.get(tmsi);
  }

  /** The RAND of an authentication is made for one subscriber, and passes over SBI and then N2. */
  assignChallenge(rand: number, holder: Subscriber): void {
    this.byChallenge.set(rand, holder);
  }

  presentChallenge(rand: number, subscriber: Subscriber): void {
    const holder = this.byChallenge.get(rand) || this.byOldChallenge.get(rand);
    if (holder === NO_ONE) this.byChallenge.set(rand, subscriber);
    else this.merge(holder, subscriber);
  }

  forgetOldChallenges(): void {
    this.byOldChallenge = this.byChallenge;
    this.byChallenge = new NumberMap();
  }

  /** But for the concealed SUCIs, which logs may ask about. */
  forgetKeys(): void {
    for (const each of [this.bySupi, this.byTmsi, this.byChallenge, this.byOldChallenge]) each.clear();
    this.byIdentity.clear();
  }

  /** An identity to find a subscriber by, which joins nothing: phones share IMEIs in every lab. */
  alsoKnownAs(subscriber: Subscriber, identity: string, time: number): void {
    this.listener?.identity(subscriber, identity, time);
  }

  /** The SUPI behind each concealed SUCI that the capture reveals. */
  revealed(): Map<string, string> {
    const found = new Map<string, string>();
    for (const [identity, subscriber] of this.byConcealed) {
      const name = this.nameOf(subscriber);
      if (name && name !== identity) found.set(identity, name);
    }
    return found;
  }

  private newlyNamed(identity: string, time: number): Subscriber {
    const key = isSupi(identity) ? identity : subscriberKey(/^\d+$/.test(identity) ? `imsi-${identity}` : identity);
    const subscriber = key === identity ? this.add(key, time) : this.named(key, time);
    this.byIdentity.set(identity, subscriber);
    if (isConcealed(key)) this.byConcealed.set(identity, subscriber);
    const supi = key === identity && isConcealed(key) ? this.supiBehind?.(key) : undefined;
    if (supi && this.merge(this.named(supi, time), subscriber)) this.deciphered.add(subscriber);
    return subscriber;
  }

  private add(name: string, time: number): Subscriber {
    const subscriber = this.rows.add();
    this.rows.columns.name[subscriber] = this.names.push(name) - 1;
    this.rows.columns.hasSupi[subscriber] = Number(isSupi(name));
    this.listener?.identity(subscriber, name, time);
    return subscriber;
  }
}
