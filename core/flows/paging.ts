// The AMF calls an idle phone, on every gNB of its area, until it answers or T3513 runs out (TS 24.501, clause 5.6.2.2).
import type { Origin } from '../capture/packet';
import type { Ledger, Records } from './ledger';
import type { Site } from './peers';
import type { Procedure } from './procedure';

/** Pages closer together are one, sent to several gNBs. */
const REPEAT_SECONDS = 0.5;
/** Pages further apart are for different downlink data. */
const SAME_PAGING_SECONDS = 20;

export class Pagings {
  /** By 5G-TMSI. */
  private readonly open = new Map<number, Procedure>();

  constructor(private readonly ledger: Ledger) {}

  page(tmsi: number, site: Site, origin: Origin): void {
    const { procedures, subscribers } = this.ledger;
    const earlier = this.open.get(tmsi);
    if (earlier && origin.time - earlier.last.time < SAME_PAGING_SECONDS) {
      if (origin.time - earlier.last.time >= REPEAT_SECONDS) earlier.step(origin, 'ue');
      return;
    }
    if (earlier) giveUp(earlier);
    const subscriber = subscribers.unnamed();
    subscribers.presentTmsi(tmsi, subscriber, origin.time);
    this.open.set(tmsi, procedures.begin('paging', 'n2', subscriber, origin, 'ue', site));
  }

  answer(tmsi: number, origin: Origin): void {
    const paging = this.open.get(tmsi);
    if (!paging) return;
    this.open.delete(tmsi);
    if (origin.time - paging.last.time < SAME_PAGING_SECONDS) paging.complete(origin);
    else giveUp(paging);
  }

  /** A single page has nothing to time out: the phone may have answered on a gNB that was not captured. */
  settle(draft: Records): void {
    for (const paging of this.open.values()) if (paging.last === paging.start) giveUp(draft.procedures.at(paging.row));
  }
}

/** Only the AMF's repeating it shows that no answer came. */
function giveUp(paging: Procedure): void {
  paging.conclude(paging.last.time > paging.start.time ? 'unanswered' : 'abandoned');
}
