// Large Open5GS logs of awkward kinds, made to order.
import { join } from 'node:path';
import type { LogFile } from '../../core/logs/files';
import { Logs, type ReadingPlan } from '../../core/logs/reader';

/** 31 December 2026, 06:53:20 UTC. */
export const BEGINNING = 1_798_700_000;
export const CALENDAR = { latest: BEGINNING + 180 * 86_400 } as const;

export const imsiOf = (subscriber: number): string => `imsi-99970${`${subscriber}`.padStart(10, '0')}`;
export const suciOf = (subscriber: number): string => `suci-0-999-70-0000-0-0-${`${subscriber}`.padStart(10, '0')}`;

/** Seven letters that are no hex digits, and differ for each number. */
export function wordFor(number: number): string {
  const digits = ((number * 2_654_435) % 20 ** 7).toString(20).padStart(7, '0');
  return [...digits].map((digit) => String.fromCharCode(103 + Number.parseInt(digit, 20))).join('');
}

/** `seconds` count from `BEGINNING`. */
export function amfLine(seconds: number, level: string, text: string): string {
  const iso = new Date(Math.round((BEGINNING + seconds) * 1000)).toISOString();
  return `${iso.slice(5, 7)}/${iso.slice(8, 10)} ${iso.slice(11, 23)}: [gmm] ${level}: ${text} (../src/amf/gmm-sm.c:2287)\n`;
}

export const dnnRefusal = (seconds: number, subscriber: number, dnn: string): string =>
  amfLine(
    seconds,
    'WARNING',
    `[${imsiOf(subscriber)}] Ue requested DNN "${dnn}" Not Supported OR Not Subscribed in the Slice`,
  );

export const rejection = (seconds: number, subscriber: number): string =>
  amfLine(seconds, 'INFO', 'Registration request') +
  amfLine(seconds, 'WARNING', `[${suciOf(subscriber)}] Cannot find SUCI [404]`) +
  amfLine(seconds, 'WARNING', `[${suciOf(subscriber)}] Registration reject [7]`);

/** What each kind says at its turn of `count`, of which there are a hundred a second. */
const KINDS = {
  /** Another subscriber is refused. */
  rejects: (turn) => rejection(turn / 100, turn + 1),
  /** Another subscriber is refused another DNN. */
  dnns: (turn) => dnnRefusal(turn / 100, turn + 1, wordFor(turn)),
  /** The same, with one DNN for all. */
  dnn: (turn) => dnnRefusal(turn / 100, turn + 1, 'private'),
  /** An error in other words. */
  varied: (turn) => amfLine(turn / 100, 'ERROR', `${wordFor(turn)} ${wordFor(turn + 7)} failed`),
  /** A line in no known format. One in ten is an error. */
  unknown: (turn) =>
    `${new Date(BEGINNING * 1000 + turn * 10).toISOString().slice(0, 19)}Z app ${turn % 10 === 0 ? 'ERROR' : 'INFO'} worker ${wordFor(turn)} handled request ${turn} for tenant ${wordFor(turn + 7)}\n`,
  /** An outage, and two hours after it one unknown SIM. */
  buried: (turn, count) =>
    amfLine(turn / 100, 'WARNING', `[${suciOf(turn)}] Registration reject [90]`) +
    amfLine(turn / 100, 'ERROR', 'Failed to connect to 127.0.0.11 port 7777: Connection refused') +
    (turn === count - 1 ? rejection(count / 100 + 7200, 999_999_999) : ''),
} satisfies Record<string, (turn: number, count: number) => string>;
export type LogKind = keyof typeof KINDS;

/** The turns from `from` up to `to` of a log that has `count`. */
export function logOfKind(kind: LogKind, count: number, from = 0, to: number = count): string {
  return Array.from({ length: Math.min(to, count) - from }, (_, at) => KINDS[kind](from + at, count)).join('');
}

/** Reads logs into a trace in `folder`. */
export function readInto(folder: string, files: readonly LogFile[], plan: Partial<ReadingPlan> = {}): Promise<Logs> {
  return Logs.read(files, { calendar: CALENDAR, trace: join(folder, 'trace'), keep: true, scratch: folder, ...plan });
}
