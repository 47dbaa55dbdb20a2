import { CORE_NFS } from '../flows/nf';
import { sliceOf, subscriberKey } from '../protocols/identities';
import { causeIn } from './causes';
import type { Entry, LogFormat, Phrase } from './format';
import { SYSTEM_PHRASES } from './system-phrases';
import { elementNamed } from './writers';

/** A phrase with the details of one line filled in. */
export interface Meaning {
  readonly phrase: Phrase;
  readonly about: string | undefined;
  readonly subscriber: string | undefined;
  readonly cause: string | undefined;
  readonly values: Record<string, string>;
}

const SUPI = /imsi-\d{5,15}/;
const SUCI = /suci-0-\d{3}-\d{2,3}-\d+-\w-\d+-[0-9a-f]+/i;
const SPECIAL_GROUPS: ReadonlySet<string> = new Set([
  'nf',
  'service',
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
const UNKNOWN: Readonly<Record<'error' | 'fatal', Phrase>> = {
  error: { match: /./, signal: 'error' },
  fatal: { match: /./, signal: 'crash', about: 'self', values: { unexplained: 'yes' } },
};

interface Phrasebook {
  /** Whether any quiet phrase matches, in one pass. */
  readonly anyQuiet: RegExp;
  readonly quiet: readonly Phrase[];
  readonly all: readonly Phrase[];
}

const phrasebooks = new Map<LogFormat | undefined, Phrasebook>();

function phrasebookOf(format: LogFormat | undefined): Phrasebook {
  let book = phrasebooks.get(format);
  if (!book) {
    const all = [...(format?.phrases ?? []), ...SYSTEM_PHRASES];
    const quiet = all.filter((phrase) => phrase.quiet);
    const sources = quiet.map(({ match }) => match.source.replace(/\(\?<\w+>/g, '(?:'));
    book = { anyQuiet: new RegExp(`^(?:${sources.join('|') || '(?!)'})`, 'i'), quiet, all };
    phrasebooks.set(format, book);
  }
  return book;
}

/** Undefined for a routine line. An error that no phrase knows still has a meaning: that it is an error. */
export function meaningOf(entry: Entry, format: LogFormat | undefined): Meaning | undefined {
  const { level, text } = entry;
  const book = phrasebookOf(format);
  if (level === 'info' && !book.anyQuiet.test(text)) return undefined;
  for (const phrase of level === 'info' ? book.quiet : book.all) {
    const match = phrase.match.exec(text);
    if (match) return fill(phrase, match.groups ?? {}, entry);
  }
  return level === 'error' || level === 'fatal' ? fill(UNKNOWN[level], {}, entry) : undefined;
}

export function subscriberIn({ text, tags = '' }: Entry): string | undefined {
  const identity = (SUPI.exec(text) ?? SUPI.exec(tags) ?? SUCI.exec(text) ?? SUCI.exec(tags))?.[0];
  return identity && subscriberKey(identity);
}

function fill(phrase: Phrase, groups: Readonly<Record<string, string | undefined>>, entry: Entry): Meaning {
  const values: Record<string, string> = { ...phrase.values };
  for (const name in groups) {
    const value = groups[name];
    if (value && !SPECIAL_GROUPS.has(name)) values[name] = name === 'dnn' ? value.toLowerCase() : value;
  }
  const { nf, service, unit, supi, sst, sd } = groups;
  if (sst) values.slice = sliceOf(Number(sst), sd ? Number.parseInt(sd, 16) : undefined);
  if (unit) values.unit = unit;
  const named = (nf ?? service?.replace(/^n|-.*/g, ''))?.toLowerCase();
  return {
    phrase,
    about: unit ? elementNamed(unit) : named && CORE_NFS.includes(named) ? named : phrase.about,
    subscriber: supi ? `imsi-${supi}` : subscriberIn(entry),
    cause: causeIn(groups) ?? phrase.cause,
    values,
  };
}
