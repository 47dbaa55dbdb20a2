import { CORE_NFS } from '../flows/nf';
import type { Cause } from '../protocols/causes';
import type { Slice } from '../protocols/slice';
import type { Entry, LogFormat } from './format';
import { causeIn, type Groups, sliceIn } from './groups';
import { subscriberIn } from './identities';
import type { Phrase } from './phrase';
import { type Candidate, phrasebookOf } from './phrasebook';
import { ALARMING_WORDS, DENYING_WORDS, FAILED_PROCEDURE, UNKNOWN } from './vocabulary/levels';
import { elementNamed } from './writers';

/** A phrase with the details of one line filled in. */
export interface Meaning {
  readonly phrase: Phrase;
  readonly about: string | undefined;
  readonly subscriber: string | undefined;
  readonly cause: Cause | undefined;
  readonly slice: Slice | undefined;
  readonly values: Groups;
}

const VARYING = /\[?(?:imsi|suci)-[-0-9a-f:]+\]?|(?:0x)?[0-9a-f-]{6,}|\d+/gi;
const LONGEST_TEMPLATE = 160;
const SPECIAL_GROUPS: ReadonlySet<string> = new Set([
  'nf',
  'service',
  'peer',
  'unit',
  'supi',
  'mm',
  'sm',
  'pfcp',
  'http',
  'ngap',
  'sst',
  'sd',
]);

/** One way to tell what a line means. */
interface Interpreter {
  meaningOf(entry: Entry, format: LogFormat | undefined): Meaning | undefined;
  /** False if it gives the same for every text that differs from this one only in its digits, bar the subscriber. */
  heedsDigits(entry: Pick<Entry, 'level' | 'text'>, format: LogFormat | undefined): boolean;
}

function groupsOf({ phrase, pattern }: Candidate, { text, level }: Entry): Groups | undefined {
  const match = phrase.onlyAt && (level ?? 'none') !== phrase.onlyAt ? null : pattern.exec(text);
  const more = match && (phrase.reads ? phrase.reads(text) : {});
  return more ? { ...more, ...match.groups } : undefined;
}

const byPhrase: Interpreter = {
  meaningOf(entry, format) {
    const candidates = phrasebookOf(format, entry.level).candidatesFor(entry.text);
    for (const candidate of candidates) {
      const groups = groupsOf(candidate, entry);
      if (!groups) continue;
      // A status says how a call ended. The procedure that the same line gives up has failed all the same.
      const failure =
        candidate.phrase.signal === 'error-response'
          ? candidates.find((each) => each.phrase.vague && each.phrase.signal === 'failed' && groupsOf(each, entry))
          : undefined;
      return fill((failure ?? candidate).phrase, groups, entry);
    }
    return undefined;
  },
  heedsDigits: ({ level, text }, format) => phrasebookOf(format, level).mayKnow(text),
};

const isDenial = (entry: Entry): boolean =>
  FAILED_PROCEDURE.test(entry.text) || (DENYING_WORDS.test(entry.text) && subscriberIn(entry) !== undefined);

/** An error that nothing else knows still has a meaning: that it is an error. */
const byLevel: Interpreter = {
  meaningOf(entry, format) {
    const { level, text } = entry;
    if (level === 'error' || level === 'fatal') return fill(UNKNOWN[format ? level : 'error'], {}, entry);
    if (level === 'warning') return isDenial(entry) ? fill(UNKNOWN.denial, {}, entry) : undefined;
    return level === undefined && !format && ALARMING_WORDS.test(text) ? fill(UNKNOWN.suspect, {}, entry) : undefined;
  },
  heedsDigits: () => false,
};

/** The first that knows a line gives its meaning. */
const INTERPRETERS: readonly Interpreter[] = [byPhrase, byLevel];

/** Undefined for a routine line. */
export function meaningOf(entry: Entry, format: LogFormat | undefined): Meaning | undefined {
  for (const interpreter of INTERPRETERS) {
    const meaning = interpreter.meaningOf(entry, format);
    if (meaning) return meaning;
  }
  return undefined;
}

export const heedsDigits: Interpreter['heedsDigits'] = (entry, format) =>
  INTERPRETERS.some((interpreter) => interpreter.heedsDigits(entry, format));

/** What a line says, with what varies from one to the next taken out. */
export function templateOf({ quiet, id }: Phrase, message: string): string {
  return quiet ? id : message.replace(VARYING, '#').slice(0, LONGEST_TEMPLATE);
}

function fill(phrase: Phrase, groups: Groups, entry: Entry): Meaning {
  const values: Record<string, string> = { ...phrase.values };
  for (const name in groups) {
    const value = groups[name];
    if (value && !SPECIAL_GROUPS.has(name)) values[name] = name === 'dnn' ? value.toLowerCase() : value;
  }
  const { nf, service, peer, unit, supi } = groups;
  if (unit) values.unit = unit;
  const named = (nf ?? service?.replace(/^n|-.*/g, ''))?.toLowerCase();
  return {
    phrase,
    about: unit ? elementNamed(unit) : named && CORE_NFS.includes(named) ? named : (peer ?? phrase.about),
    subscriber: supi ? `imsi-${supi}` : subscriberIn(entry),
    cause: causeIn(groups) ?? phrase.cause,
    slice: sliceIn(groups),
    values,
  };
}
