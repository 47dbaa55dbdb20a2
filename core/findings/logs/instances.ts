// The NRF's log names NFs by instance id alone. The other logs say whose each one is.
import { type Finding, reporterOf } from '../../logs/findings';
import type { LogReading } from '../../logs/reader';

/** The NRF gives an instance up within this long of its last heartbeat. */
const OVERDUE_SECONDS = 30;

export class Instances {
  private readonly types = new Map<string | undefined, string>();
  private readonly registrations: Finding[];

  constructor(logs: readonly LogReading[]) {
    const named = logs
      .flatMap(({ findings }) => findings)
      .filter(({ values, phrase }) => values.instance && phrase.signal === 'alive');
    for (const finding of named) {
      const nf = finding.values.names ? finding.about : reporterOf(finding);
      if (nf && nf !== 'nrf') this.types.set(finding.values.instance, nf);
    }
    this.registrations = named.filter((each) => !each.values.names && reporterOf(each) !== 'nrf');
  }

  /** The NRF's word that it gave an instance up. If that NF has just registered as another, it has restarted. */
  identify(dropped: Finding): Finding {
    const about = this.types.get(dropped.values.instance);
    const old = this.registrations.find(({ values }) => values.instance === dropped.values.instance);
    const isReplaced = this.registrations.some(
      (each) =>
        each.writer === old?.writer &&
        reporterOf(each) === about &&
        each.start > old.end &&
        each.start < dropped.start &&
        each.start > dropped.start - OVERDUE_SECONDS,
    );
    return { ...dropped, about, ...(isReplaced && { phrase: { ...dropped.phrase, signal: 'restarted' } }) };
  }
}
