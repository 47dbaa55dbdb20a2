import type { Origin } from '../../capture/packet';

/** Something that one end of N2 sent, and the capture does not show. */
export interface Miss {
  /** The address of the association's gNB. */
  readonly gnb: string;
  readonly fromAmf: boolean;
  readonly origin: Origin;
}

/** How well the capture shows N2, by SCTP's own numbering. */
export interface N2Audit {
  /** DATA chunks that are there. */
  seen: number;
  /** When the last of them was sent, or 0. */
  until: number;
  readonly missed: Miss[];
  /** They are there, but cut short by the snap length. */
  readonly unread: Miss[];
  /** Each is a whole direction that is absent. */
  readonly oneWay: Miss[];
  readonly translated: Origin[];
}
