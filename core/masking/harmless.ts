// The long numbers that may leave: those whose form, name or unit shows what they are.
import { isIPv6 } from 'node:net';
import { meaningOf } from './names';
import { type Claim, claimOn, matchesOf } from './redaction';

/** A form that is only a part of some longer number shows nothing. */
const alone = (form: string): string => String.raw`(?<!\d|(?<![a-z])\d[.-])(?:${form})(?!\d|[.-]\d)`;

const [YEAR, MONTH, DAY] = [
  String.raw`(?:19[7-9]|20[0-3])\d`,
  '(?:0[1-9]|1[0-2])',
  String.raw`(?:0[1-9]|[12]\d|3[01])`,
];
const [HOUR, SIXTY] = [String.raw`(?:[01]\d|2[0-3])`, String.raw`[0-5]\d`];
const ZONE = String.raw`(?: ?[+-](?:0\d|1[0-4]):?(?:00|30|45))?`;
const CLOCK = String.raw`\d{1,2}:${SIXTY}(?::${SIXTY}(?:[.,]\d{1,9})?)?${ZONE}`;
const CLOCK_IN_A_NAME = String.raw`[T_ -]?${HOUR}[._-]?${SIXTY}(?:[._-]?${SIXTY}(?:\.\d{1,6})?)?`;
const OCTET = String.raw`(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)`;
const PORT = String.raw`\d{1,5}`;
const POD_LETTERS = '[bcdfghj-np-tv-xz24-9]';

const FORMS = new RegExp(
  [
    String.raw`(?<![\da-f])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?![\da-f])`,
    alone(`${YEAR}[-/._]${MONTH}[-/._]${DAY}(?:[T -]${CLOCK}|${CLOCK_IN_A_NAME})?`),
    alone(
      `(?<![+\\d] ?)${YEAR}${MONTH}${DAY}(?:[T_-]${HOUR}${SIXTY}|[T_-]?${HOUR}${SIXTY}${SIXTY}(?:\\.\\d{1,6})?)?(?! \\d+(?![\\d:]))`,
    ),
    alone(`(?<!\\d[ /])${DAY}[-/.]${DAY}[-/.]${YEAR}(?![ /]\\d+(?![\\d:]))`),
    alone(`(?:${MONTH}/?${DAY} |\\d{1,2} |${YEAR}[ :])?(?<!\\b[\\da-f]{2}:)${CLOCK}(?: ${YEAR})?(?!:[\\da-f]{2}\\b)`),
    alone(
      String.raw`(?<!\+\d{1,3} |\S\+|(?:msisdn|imsi|imei|\btel)[-_ :=]{1,2})${OCTET}(?:\.${OCTET}){3}(?::${PORT}|/\d{1,2}(?!x))?`,
    ),
    String.raw`(?<=\]):${PORT}(?!\d)`,
    // A TEID or a code, and a pointer in a stack trace.
    String.raw`\b0x(?:[\da-f]{3,8}|(?:c0|7f|5[56])[\da-f]{8,10})\b`,
    // A slice, a gNB's name, a version, a fraction, a count in thousands, and a round number.
    alone(String.raw`(?<![\d+)] ?)${OCTET}-[\da-f]{6}(?![a-z]| \d)`),
    alone(String.raw`(?<=\bgnb-)\d{3}-\d{2,3}-\d{1,4}`),
    alone(String.raw`(?<=\bv|version[ :=]{1,2})\d{1,2}(?:\.\d{1,3}){1,3}(?:-\d{1,4})?`),
    alone(String.raw`(?<![\d+)] ?)(?:[1-9]?\d\.\d{1,6}|0\.\d{7,9}|\d{1,3}\.\d{1,9}(?= ?[mnu]?s\b))(?! \d)`),
    alone(String.raw`(?<=[a-z]:)[1-9]\d{2,4}\.\d{6}(?=[,\]])`),
    alone(String.raw`(?<!\d,)[1-9]\d{0,2}(?:,\d{3}){1,2}(?!,\d)`),
    alone(String.raw`(?<![\d+)] ?)[1-9]\d{0,2}0{6,12}(?! \d)`),
    // Several ports, a share of what was counted, a size in memory, a process in syslog, and a ticket in ServiceNow.
    alone(String.raw`(?<=\bport(?:s| range):? )[1-9]\d{1,4}(?:(?:, ?|[ /-])[1-9]\d{1,4}){1,8}(?! \d)`),
    alone(
      String.raw`(?<![\d+)] ?)[1-9]\d{0,4}/[1-9]\d{0,4}(?= (?:registrations|sessions|subscribers|ues|packets|requests)\b)`,
    ),
    alone(String.raw`(?<![\d+)] ?)[1-9]\d{6,8}(?= ?[km](?:i|i?b)\b)`),
    String.raw`(?<=[a-z]\[)[1-4]\d{6}(?=\]:)`,
    alone(String.raw`(?<=\b(?:inc|chg|prb|ritm))0\d{6}(?! \d)`),
    // A line or a frame of a file, an incident's own id, git's marks, a pod, a cell, a gNB and a PFCP session.
    alone(String.raw`(?<=\.[a-z]{1,6}(?:\.\d{1,3})?[:#])[1-9]\d{0,7}`),
    String.raw`\binc-(?:human|alarm|kpi)-[\da-f]{8}(?![\da-f]|[.-]\d)`,
    String.raw`(?<=\bcommit )[\da-f]{7,9}\b`,
    String.raw`@@ -\d{1,6}(?:,\d{1,4})? \+\d{1,6}(?:,\d{1,4})? @@|\bindex [\da-f]{7,9}\.\.[\da-f]{7,9}(?: 100\d{3})?\b`,
    String.raw`(?<=[a-z\d]-)(?!\d+-)${POD_LETTERS}{8,10}(?=-${POD_LETTERS}{5}\b)`,
    String.raw`(?<=(?:cell[ _]?id|chargingcharacteristics)\W{1,6})0[\da-f]{6,8}\b`,
    String.raw`(?<=gnbvalue\W{1,6})[\da-f]{6,8}\b`,
    String.raw`(?<=seid\W{1,6})(?:0x[\da-f]{1,16}|[\da-f]{16})\b`,
  ].join('|'),
  'gi',
);

const IPV6 = /(?<![\w:.])[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?![\w:])/gi;
const NUMBER = /(?<![\w+]|\d[.-])[1-9]\d{3,19}(?:\.\d{1,9})?(?![ ./_+()-]{0,3}\d)/g;
const NAME_BEFORE = /([a-z][\w -]{0,30}?)(?:\\?["'])?[\s:=[(<"'#\\]{1,6}(?:\d{1,20}[<>])?$/i;
const UNIT_AFTER = /^ ?([a-z]{2,12})\b/i;
const CONTEXT = 40;
const UNITS = /^(?:[mnu]s|seconds|bytes|octets|[km]?bps|hz|packets|frames|lines|times|tokens|messages|requests)$/i;
/** From the first 5G cores to 2033. No North American phone number begins with a 1. */
const [EARLIEST, LATEST] = [1.5e9, 2e9];

export const isTime = (seconds: number): boolean => seconds >= EARLIEST && seconds < LATEST;

export function fitsName(value: number, name: string): boolean {
  const { most } = meaningOf(name);
  // Only a time since 1970 is as large as an IMSI, and then it is about now.
  const isOddTime = most === 2e15 && value > 2 ** 32 && !isTime(value / 1e3) && !isTime(value / 1e6);
  return value < most && !isOddTime;
}

export function fitsNameInText(value: number, name: string): boolean {
  return fitsName(value, name) && (isTime(value) || !meaningOf(name).isVague);
}

function isQuantity({ 0: number, index, input }: RegExpExecArray): boolean {
  const name = NAME_BEFORE.exec(input.slice(Math.max(0, index - CONTEXT), index))?.[1] ?? '';
  const unit = UNIT_AFTER.exec(input.slice(index + number.length, index + number.length + CONTEXT))?.[1] ?? '';
  const value = Number(number);
  // What is counted has no fraction.
  if (number.includes('.') && !UNITS.test(unit) && meaningOf(name).most < 2 ** 32) return isTime(value);
  return (
    fitsNameInText(value, name) ||
    (UNITS.test(unit) && fitsName(value, unit)) ||
    (number.includes('.') && isTime(value))
  );
}

export function harmlessFormsIn(text: string): Claim[] {
  const addresses = matchesOf(IPV6, text).filter(([address]) => /::|\w{3}/.test(address) && isIPv6(address));
  return [...addresses, ...matchesOf(FORMS, text)].map((match) => claimOn(match));
}

export function quantitiesIn(text: string): Claim[] {
  return matchesOf(NUMBER, text)
    .filter(isQuantity)
    .map((match) => claimOn(match));
}
