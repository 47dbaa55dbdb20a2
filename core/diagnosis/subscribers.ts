import { SAMPLE_SIZE } from '../findings/cohorts';
import type { Cohort, Finding } from '../findings/finding';
import { counted } from '../wording';

type Shared = Pick<Finding, 'shares'>;

/** A set of subscribers, which is always some whole cohorts. */
export class Subscribers {
  constructor(
    private readonly all: readonly Cohort[],
    readonly places: ReadonlySet<number>,
  ) {}

  static in(all: readonly Cohort[], findings: readonly Shared[]): Subscribers {
    return new Subscribers(all, new Set(findings.flatMap(({ shares }) => shares.map(({ cohort }) => cohort))));
  }

  get cohorts(): Cohort[] {
    return [...this.places].flatMap((place) => this.all[place] ?? []);
  }

  get count(): number {
    return this.cohorts.reduce((sum, { count }) => sum + count, 0);
  }

  /** The first of their names. While they are few, that is all of them. */
  get sample(): string[] {
    return this.cohorts
      .flatMap(({ sample }) => sample)
      .sort()
      .slice(0, SAMPLE_SIZE);
  }

  where(holds: (cohort: Cohort) => boolean): Subscribers {
    return new Subscribers(
      this.all,
      new Set([...this.places].filter((place) => this.all[place] && holds(this.all[place]))),
    );
  }

  without(others: Subscribers): Subscribers {
    return new Subscribers(this.all, this.places.difference(others.places));
  }

  someIn({ shares }: Shared): boolean {
    return shares.some(({ cohort }) => this.places.has(cohort));
  }

  /** Whether any of the findings names somebody else. */
  othersIn(findings: readonly Shared[]): boolean {
    return findings.some(({ shares }) => shares.some(({ cohort }) => !this.places.has(cohort)));
  }

  /** `imsi-…`, or `3 subscribers`. */
  describe(): string {
    const { count, sample } = this;
    return count > 1 ? counted(count, 'subscriber') : (sample[0] ?? 'a subscriber');
  }
}
