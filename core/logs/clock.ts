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

/** A stamp may be the seconds since 1970, with a fraction. */
const EPOCH_DIGITS = 10;
const MONTHS = 'janfebmaraprmayjunjulaugsepoctnovdec';
const DAY = /^(?:(\d{4})[-/])?(?:(\d\d)[-/]|([a-z]{3}) +)(\d\d?)[T ]/i;
const TIME_OF_DAY = /\d\d:\d\d:\d\d(?:[.,]\d+)?/y;
const ZONE = /^(?:Z|[+-]\d\d:?\d\d)/i;
/** Any more would not fit in a number. */
const MOST_FRACTION_DIGITS = 15;
const POWERS_OF_TEN = Float64Array.from({ length: MOST_FRACTION_DIGITS + 1 }, (_, power) => Number(`1e${power}`));

interface Day {
  /** As the stamp writes it. */
  readonly text: string;
  readonly midnight: number;
  readonly hasYear: boolean;
}

/** Reads one stamp after another. It works a day out only when that changes. */
export class Stamps {
  private day: Day | undefined;

  constructor(private readonly calendar: Calendar) {}

  read(stamp: string): Moment | undefined {
    if (stamp[EPOCH_DIGITS] === '.' && Number(stamp) > 0) return { time: Number(stamp), zoned: true };
    if (!this.day || !stamp.startsWith(this.day.text)) this.day = dayOf(stamp, this.calendar);
    const { day } = this;
    TIME_OF_DAY.lastIndex = day?.text.length ?? 0;
    if (!day || !TIME_OF_DAY.test(stamp)) return undefined;
    const [at, end] = [day.text.length, TIME_OF_DAY.lastIndex];
    const zone = day.hasYear && end < stamp.length ? ZONE.exec(stamp.slice(end))?.[0] : undefined;
    const seconds = numberAt(stamp, at, 2) * 3600 + numberAt(stamp, at + 3, 2) * 60 + numberAt(stamp, at + 6, 2);
    const digits = Math.max(0, Math.min(MOST_FRACTION_DIGITS, end - at - 9));
    const fraction = numberAt(stamp, at + 9, digits) / (POWERS_OF_TEN[digits] as number);
    return { time: day.midnight - offsetOf(zone) + seconds + fraction, zoned: zone !== undefined };
  }
}

export function readStamp(stamp: string, calendar: Calendar): Moment | undefined {
  return new Stamps(calendar).read(stamp);
}

function dayOf(stamp: string, { latest }: Calendar): Day | undefined {
  const [text, year, number, name, day] = DAY.exec(stamp) ?? [];
  const month = name === undefined ? Number(number) - 1 : MONTHS.indexOf(name.toLowerCase()) / 3;
  if (text === undefined || !Number.isInteger(month) || month < 0 || month > 11) return undefined;
  const inYear = (each: number): number => Date.UTC(each, month, Number(day)) / 1000;
  if (year !== undefined) return { text, midnight: inYear(Number(year)), hasYear: true };
  const thisYear = new Date(latest * 1000).getUTCFullYear();
  return { text, midnight: inYear(inYear(thisYear) <= latest ? thisYear : thisYear - 1), hasYear: false };
}

function numberAt(text: string, start: number, digits: number): number {
  let value = 0;
  for (let at = start; at < start + digits; at++) value = value * 10 + text.charCodeAt(at) - 48;
  return value;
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
