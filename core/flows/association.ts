import type { Origin } from '../capture/packet';
import type { Location } from '../protocols/ngap/elements';
import type { NgapPdu } from '../protocols/ngap/ngap';
import { NGAP } from '../protocols/ngap/procedures';
import type { Ledger } from './ledger';
import type { Party, Peer, Site } from './peers';
import type { Procedure } from './procedure';
import { type Resting, UeContext } from './ue-context';

/** One gNB's connection to one AMF, and the UEs on it. */
export class Association {
  setup: Procedure | undefined;
  /** When the gNB last sent something that wants an answer. */
  askedAt = 0;
  /** Where a UE is until it says more. */
  home: Site;
  private readonly byRanId = new Map<number, UeContext | Resting>();
  private readonly byAmfId = new Map<number, UeContext | Resting>();
  /** By cell. */
  private readonly sites = new Map<number, Site>();
  /** The contexts that are objects, but for those in `waiting`. */
  private awake: UeContext[] = [];
  /** Those that have gone quiet with something under way. An outage leaves millions, and only a message can change them. */
  private readonly waiting = new Set<UeContext>();

  constructor(
    private readonly ledger: Ledger,
    readonly amf: Peer,
    gnb: Party,
  ) {
    this.home = { gnb, amf, location: undefined };
  }

  /** An NG Setup tells which of the gNBs at an address this is. */
  identify(gnb: Party): void {
    this.home = { ...this.home, gnb };
    this.sites.clear();
  }

  /** UEs are signalled only after a successful NG Setup (TS 38.413, clause 8.7.1), whether or not its answer was captured. */
  carriesUes(origin: Origin): void {
    if (this.setup?.outcome !== 'open') return;
    this.setup.note({ headless: true });
    this.setup.complete(origin);
  }

  /** The UE that a message is about, if any. `tick` counts the clock's ticks. */
  ueOf(pdu: NgapPdu, time: number, tick: number): UeContext | undefined {
    const { ranUeId, amfUeId, location } = pdu;
    if (ranUeId === undefined && amfUeId === undefined) return undefined;
    let known = ranUeId === undefined ? undefined : this.byRanId.get(ranUeId);
    if (beginsConnection(pdu)) {
      // Whoever held the id before has lost it.
      if (typeof known === 'object') this.stir(known, tick).close(time);
      known = pdu.kind === 'initiating' || amfUeId === undefined ? undefined : this.byAmfId.get(amfUeId);
    } else if (amfUeId !== undefined && typeof known !== 'object') {
      const byAmfId = this.byAmfId.get(amfUeId);
      // A message with only the AMF's id may have woken it.
      const isWoken = typeof byAmfId === 'object' && byAmfId.ranUeId === undefined;
      if (known === undefined || isWoken) known = byAmfId;
    }
    const ue = typeof known === 'object' ? this.stir(known, tick) : this.wake(known);
    ue.tick = tick;
    if (ranUeId !== undefined && ranUeId !== ue.ranUeId) {
      ue.ranUeId = ranUeId;
      this.byRanId.set(ranUeId, ue);
    }
    if (amfUeId !== undefined && amfUeId !== ue.amfUeId) {
      ue.amfUeId = amfUeId;
      this.byAmfId.set(amfUeId, ue);
    }
    if (location && !isSameLocation(location, ue.site.location)) ue.site = this.siteAt(location);
    return ue;
  }

  /** Its subscriber, or `undefined` if no UE here has that id. */
  holderOf(amfUeId: number): number | undefined {
    const known = this.byAmfId.get(amfUeId);
    return typeof known === 'number' ? UeContext.waking(this.ledger, known, this.home).subscriber : known?.subscriber;
  }

  /** Both ids are free to be given to others. */
  release(ue: UeContext): void {
    this.replace(ue, undefined);
  }

  /** Puts to rest the contexts with nothing under way that have been quiet since before `tick`. */
  restBefore(tick: number): void {
    this.awake = this.awake.filter((ue) => {
      if (ue.tick >= tick) return true;
      const resting = ue.resting();
      if (resting === undefined) this.waiting.add(ue);
      else this.replace(ue, resting);
      return false;
    });
  }

  contexts(): readonly UeContext[] {
    return [...this.waiting, ...this.awake];
  }

  private stir(ue: UeContext, tick: number): UeContext {
    if (ue.tick < tick && this.waiting.delete(ue)) this.awake.push(ue);
    return ue;
  }

  private wake(resting: Resting | undefined): UeContext {
    const { ledger, home } = this;
    const ue =
      resting === undefined
        ? new UeContext(ledger, ledger.subscribers.unnamed(), home)
        : UeContext.waking(ledger, resting, home);
    this.awake.push(ue);
    return ue;
  }

  private replace(ue: UeContext, by: Resting | undefined): void {
    replaceIn(this.byRanId, ue.ranUeId, ue, by);
    replaceIn(this.byAmfId, ue.amfUeId, ue, by);
  }

  private siteAt(location: Location): Site {
    let site = this.sites.get(location.cell);
    if (!site || !isSameLocation(location, site.location)) {
      site = { ...this.home, location };
      this.sites.set(location.cell, site);
    }
    return site;
  }
}

function beginsConnection({ procedureCode, kind }: NgapPdu): boolean {
  if (procedureCode === NGAP.pathSwitch) return kind === 'initiating';
  return procedureCode === NGAP.initialUeMessage || procedureCode === NGAP.handoverAllocation;
}

function isSameLocation(one: Location, other: Location | undefined): boolean {
  return one.cell === other?.cell && one.tac === other.tac && one.plmn === other.plmn;
}

function replaceIn(
  contexts: Map<number, UeContext | Resting>,
  id: number | undefined,
  ue: UeContext,
  by: Resting | undefined,
): void {
  if (id === undefined || contexts.get(id) !== ue) return;
  if (by === undefined) contexts.delete(id);
  else contexts.set(id, by);
}
