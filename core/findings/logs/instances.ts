// The NRF's log names NFs by instance id alone. The other logs say whose each one is.
import { reporterOf } from '../../logs/statements';
import type { Remark } from './remarks';
import type { Streak } from './streaks';

/** The NRF gives an instance up within this long of its last heartbeat. */
const OVERDUE_SECONDS = 30;

export class Instances {
  private readonly types = new Map<string | undefined, string>();
  private readonly registrations: Streak[];

  constructor(streaks: readonly Streak[]) {
    const named = streaks.filter(({ remark: { values, topic } }) => topic.phrase.signal === 'alive' && values.instance);
    for (const { values, topic } of named.map(({ remark }) => remark)) {
      const nf = values.names ? topic.about : reporterOf(topic);
      if (nf && nf !== 'nrf') this.types.set(values.instance, nf);
    }
    this.registrations = named.filter(({ remark }) => !remark.values.names && reporterOf(remark.topic) !== 'nrf');
  }

  /** The NRF's word that it gave an instance up. If that NF has just registered as another, it has restarted. */
  identify({ remark: dropped, start: time }: Streak): Remark {
    const about = this.types.get(dropped.values.instance);
    const old = this.registrations.find(({ remark }) => remark.values.instance === dropped.values.instance);
    const isReplaced = this.registrations.some(
      ({ remark: { topic }, start }) =>
        topic.writer === old?.remark.topic.writer &&
        reporterOf(topic) === about &&
        start > old.end &&
        start < time &&
        start > time - OVERDUE_SECONDS,
    );
    const { phrase } = dropped.topic;
    return {
      ...dropped,
      topic: { ...dropped.topic, about, phrase: isReplaced ? { ...phrase, signal: 'restarted' } : phrase },
    };
  }
}
