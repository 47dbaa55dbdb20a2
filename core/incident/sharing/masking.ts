// The one step that everything passes on its way off the machine.
import { createHmac, randomBytes } from 'node:crypto';
import * as z from 'zod';
import { isSupi } from '../../protocols/identities';
import { Settings } from '../../store/settings';
import type { CaseFile } from '../case-file';
import type { Desk } from '../desk';

const REMOVED = '[removed]';
const SECRET_NAMES = String.raw`k|ki|key|op|opc|sqn(?:-ms)?|rand|autn|auts|h?x?res(?:star|\*)?|k(?:ausf|seaf|amf|gnb|nas\w*)|[ci]k(?:prime)?|nh|mac|enc\w*key|\w*(?:password|passwd|secret|token|community|private_?key|api_?key|_key|_pass|_opc?)|authorization|cookie|eapPayload|ngapData`;

/** In order: later patterns must not see what earlier ones stand in for. */
const SECRETS: readonly (readonly [RegExp, string])[] = [
  [/-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)/g, REMOVED],
  [/(\/\/[^\s/:@]+:)[^\s/@]+@/g, `$1${REMOVED}@`],
  [/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${REMOVED}`],
  // A container's variables, whose name and value stand apart.
  [
    /(name\\?"?: ?\\?"?[\w.-]*(?:pass|secret|token|key|opc?\b|credential|community)[\w.-]*\\?"?,?\s*\\?"?value\\?"?: ?\\?["']?)[^\n"'\\]+/gi,
    `$1${REMOVED}`,
  ],
  [/\beyJ[\w-]+\.[\w-]+\.[\w-]*/g, REMOVED],
  [
    new RegExp(
      String.raw`(?<![\w/-])((?:${SECRET_NAMES})\\?["']?\s*(?:[:=]\s*|\[)\\?["']?)(?!removed\])[^\s"',\]{\\]+`,
      'gi',
    ),
    `$1${REMOVED}`,
  ],
  [/\b((?:password|secret|community)(?: [05-9]| encrypted| clear)? )(?!\[removed)\S+/gi, `$1${REMOVED}`],
];

/** Dumps hold identities and keys in every binary form, so none leaves: hex in groups, Go's lists of bytes, and long runs. */
const DUMPS: readonly (readonly [RegExp, string])[] = [
  [/(?<![\w.:/-])[0-9a-f]{4,8}: +(?:[0-9a-f]{2,8} ?){1,16}.*$/gim, REMOVED],
  [/(?<![\w.:/-])(?:(?:0x)?[0-9a-f]{1,2}[ ,:]+){4,}(?:0x)?[0-9a-f]{1,2}(?![\w.])/gi, REMOVED],
  [/(?<![\w.])(?:\d{1,3}[ ,]+){4,}\d{1,3}(?![\w.])/g, REMOVED],
  [/(?<![\w-])(?:[0-9a-f]{8} ){1,}[0-9a-f]{2,8}(?!\w)/gi, REMOVED],
];

const IDENTITIES = new RegExp(
  [
    String.raw`(?<suci>suci-0-(?<mcc>\d{3})-(?<mnc>\d{2,3})-\d{1,4}-(?<scheme>[0-9a-f])-\d{1,3}-)(?<output>[0-9a-f]+)`,
    String.raw`(?<label>\b(?:imeisv|imei|msisdn|gpsi|pei|5g-guti|guti|tmsi|m_tmsi|msin)["']?(?:-|\s*[:=[]\s*["']?| )(?:0x)?)(?<value>\+?[0-9a-f]{5,})(?![0-9a-z])`,
    String.raw`(?<nai>\bnai-)(?<address>[^\s"'/\]]+)`,
    String.raw`(?<=imsi-)(?<short>\d{6,13})(?!\d)`,
    '(?<![0-9a-z])(?:0x)?(?<run>[0-9a-f]{8,})(?![0-9a-z])',
    String.raw`(?<!\d)(?<digits>\d{14,16})(?!\d)`,
  ].join('|'),
  'gi',
);

/** A pseudonym is the same wherever one data folder gives it, has the form of what it stands for, and cannot be reversed without the secret. */
export class Mask {
  private readonly msins = new Map<string, string>();
  /** What each pseudonym so far stands for. */
  private readonly originals = new Map<string, string>();

  /** `supis` lets an MSIN be recognised where it stands alone. */
  constructor(
    private readonly secret: string,
    private readonly plmns: readonly string[],
    supis: Iterable<string>,
  ) {
    for (const supi of supis) {
      const imsi = supi.replace('imsi-', '');
      for (const length of [5, 6]) this.msins.set(imsi.slice(length), this.imsi(imsi).slice(length));
    }
  }

  text(text: string): string {
    const withoutSecrets = [...SECRETS, ...DUMPS].reduce(
      (each, [pattern, replacement]) => each.replace(pattern, replacement),
      text,
    );
    return withoutSecrets.replace(IDENTITIES, (match, ...rest) => {
      const pseudonym = this.standIn(match, rest.at(-1));
      if (pseudonym !== REMOVED && pseudonym !== match) this.originals.set(pseudonym, match);
      return pseudonym;
    });
  }

  /** Puts the identities back in a reply. What was removed stays removed. */
  restore(text: string): string {
    return text.replace(IDENTITIES, (match) => this.originals.get(match) ?? match);
  }

  private standIn(match: string, groups: Readonly<Record<string, string | undefined>>): string {
    const { suci, mcc = '', mnc = '', scheme, output, label, value, nai, address, short, run, digits } = groups;
    if (output)
      return `${suci}${scheme === '0' ? this.imsi(`${mcc}${mnc}${output}`).slice(mcc.length + mnc.length) : this.like(output.toLowerCase(), 16)}`;
    if (value) return `${label}${this.msins.get(value) ?? this.like(value, /^\+?\d+$/.test(value) ? 10 : 16)}`;
    if (address) return `${nai}${this.like(address, 16)}`;
    const number = short ?? digits ?? (/^\d{14,16}$/.test(run ?? '') ? run : undefined);
    if (number) return this.imsi(number);
    // Eight digits are an id and twelve end a UUID. From sixteen on, hex is a key, a vector or a message.
    return (run?.length ?? 0) >= 16 ? REMOVED : (this.msins.get(match) ?? match);
  }

  /** Every string in some JSON. A hash over an IMSI can be reversed by counting, so hashes get pseudonyms too. */
  json<Value>(value: Value): Value {
    const masked = new Map<string, string>();
    return JSON.parse(JSON.stringify(value), (key, each: unknown) => {
      if (typeof each !== 'string') return each;
      if (key === 'hash' || key === 'against') return this.like(each, 16);
      if (!masked.has(each)) masked.set(each, this.text(each));
      return masked.get(each);
    });
  }

  /** The PLMN stays, since it is the network's and the diagnosis needs it. */
  private imsi(imsi: string): string {
    const kept = this.plmns.some((plmn) => plmn.length === 7 && imsi.startsWith(plmn.replace('/', ''))) ? 6 : 5;
    return `${imsi.slice(0, kept)}${this.like(imsi, 10).slice(kept)}`;
  }

  private like(original: string, radix: 10 | 16): string {
    const number = BigInt(`0x${createHmac('sha512', this.secret).update(original).digest('hex')}`);
    return number
      .toString(radix)
      .slice(-original.length || undefined)
      .slice(0, original.length);
  }
}

export function maskFor({ store }: Desk, plmns: readonly string[], supis: Iterable<string>): Mask {
  const secrets = new Settings(store, 'secret', z.string());
  const secret = store.atomically(() => {
    const known = secrets.get('pseudonyms') ?? randomBytes(32).toString('hex');
    secrets.set('pseudonyms', known);
    return known;
  });
  return new Mask(secret, plmns, supis);
}

/** Knows the incident's subscribers, so that it recognises them by their MSINs alone. */
export function maskOf(file: CaseFile): Mask {
  const { cohorts = [], plmns = [] } = file.load('facts') ?? {};
  const { lines = [] } = file.load('exhibits') ?? {};
  const named = [...cohorts.flatMap(({ sample }) => sample), ...lines.flatMap(({ subscriber }) => subscriber ?? [])];
  return maskFor(file.desk, plmns, new Set(named.filter(isSupi)));
}
