export interface Moment {
  /** Epoch seconds. Without a zone, the digits are read as if they were UTC. */
  readonly time: number;
  readonly zoned: boolean;
}

/** Gives a year to stamps that have none: the one that puts them within the twelve months up to `latest`. */
export interface Calendar {
  readonly latest: number;
}

/** Repeats further apart than this belong to different episodes. */
export const EPISODE_GAP_SECONDS = 3600;

const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';
const STAMP =
  /^(?:(\d{4})[-/])?(?:(\d\d)[-/]|([a-z]{3}) +)(\d\d?)[T ](\d\d):(\d\d):(\d\d)(?:[.,](\d+))?(Z|[+-]\d\d:?\d\d)?/i;

export function readStamp(stamp: string, calendar: Calendar): Moment | undefined {
  const match = STAMP.exec(stamp);
  if (!match) return undefined;
  const [, year, number, name, day, hour, minute, second, fraction, zone] = match;
  const month = name === undefined ? Number(number) - 1 : MONTHS.indexOf(name.toLowerCase()) / 3;
  if (!Number.isInteger(month) || month < 0 || month > 11) return undefined;
  const inYear = (each: number): number => Date.UTC(each, month, Number(day)) / 1000;
  const from = (midnight: number): number =>
    midnight + Number(hour) * 3600 + Number(minute) * 60 + Number(second) + Number(`0.${fraction ?? 0}`);
  if (year !== undefined) return { time: from(inYear(Number(year)) - offsetOf(zone)), zoned: zone !== undefined };
  const thisYear = new Date(calendar.latest * 1000).getUTCFullYear();
  const midnight = inYear(thisYear);
  return { time: from(midnight <= calendar.latest ? midnight : inYear(thisYear - 1)), zoned: false };
}

function offsetOf(zone: string | undefined): number {
  if (zone === undefined || zone.length === 1) return 0;
  return (zone.startsWith('-') ? -1 : 1) * (Number(zone.slice(1, 3)) * 3600 + Number(zone.slice(-2)) * 60);
}

/** Zones differ by whole quarters of an hour, up to 14 hours. */
const ZONE_STEP = 900;
const LARGEST_ZONE = 14 * 3600;
/** Two sightings of one subscriber this close are taken for the same attempt. */
const SAME_ATTEMPT = 60;

/**
 * How far a log's clock is ahead of UTC. Each subscriber that both sides saw votes for the zone that would make the two
 * sightings coincide.
 */
export class ZoneVote {
  private readonly votes = new Map<number, number>();

  add(time: number, reference: readonly number[]): void {
    for (const known of reference) {
      const zone = Math.round((time - known) / ZONE_STEP) * ZONE_STEP + 0;
      const miss = Math.abs(time - known - zone);
      if (Math.abs(zone) <= LARGEST_ZONE && miss < SAME_ATTEMPT)
        this.votes.set(zone, (this.votes.get(zone) ?? 0) + 1 / (1 + miss));
    }
  }

  /** Undefined when they share no subscriber. */
  get winner(): number | undefined {
    return [...this.votes].sort((a, b) => b[1] - a[1] || Math.abs(a[0]) - Math.abs(b[0]))[0]?.[0];
  }
}

/** With no subscriber in common: the one zone, if there is only one, in which the log covers the capture's time. */
export function zoneByOverlap(
  log: { start: number; end: number },
  capture: { start: number; end: number },
): number | undefined {
  const first = Math.ceil((log.start - capture.end) / ZONE_STEP) * ZONE_STEP + 0;
  const fits = first <= log.end - capture.start && first + ZONE_STEP > log.end - capture.start;
  return fits && Math.abs(first) <= LARGEST_ZONE ? first : undefined;
}

export function formatZone(offset: number): string {
  const minutes = Math.abs(offset) / 60;
  const [hours, rest] = [Math.floor(minutes / 60), minutes % 60];
  return offset === 0 ? 'UTC' : `UTC${offset < 0 ? '-' : '+'}${hours}${rest ? `:${rest}` : ''}`;
}
