// A phrase's named groups are text. Here its cause and its slice become the values that the captures give.
import type { Cause } from '../protocols/causes';
import { MM_CAUSES, SM_CAUSES } from '../protocols/nas/names';
import { PFCP_CAUSES } from '../protocols/pfcp/names';
import { type Slice, sliceWith } from '../protocols/slice';

export type Groups = Readonly<Record<string, string | undefined>>;

const squeeze = (name: string): string => name.toLowerCase().replace(/[^a-z0-9]/g, '');

const byName = (names: Readonly<Record<number, string>>): Map<string, string> =>
  new Map(Object.entries(names).map(([code, name]) => [squeeze(name), code]));

/** UERANSIM names causes as the standard does, in capitals, but for these. */
const MM_BY_NAME = new Map([
  ...byName(MM_CAUSES),
  ...Object.entries({
    fivegservicesnotallowed: '7',
    ueidentitycannotbederivedfromnetwork: '9',
    implicityderegistered: '10',
    tanotallowed: '12',
    roamingnotallowedinta: '13',
    nosuitiblecellsinta: '15',
    uesecuritycapmismatch: '23',
    secmoderejectedunspecified: '24',
    maxpdusessionsreached: '65',
    insufficientresourcesforsliceanddnn: '67',
    payloadnotforwarded: '90',
    dnnnotsupportedornotsubscribed: '91',
    unspecifiedprotocolerror: '111',
  }),
]);
const SM_BY_NAME = byName(SM_CAUSES);
const BY_NAME = { mm: MM_BY_NAME, sm: SM_BY_NAME, pfcp: byName(PFCP_CAUSES) } as const;
const NUMBERED_CAUSE = /cause(?: ?(?:value|code))?\W{0,4}(0x[\da-f]+|\d+)\b/i;

/** The cause of one protocol that a text gives, by its number or by its name in the standard, as that group. */
export function causeToldIn(text: string, group: keyof typeof BY_NAME): Groups {
  const [number, letters] = [numberIn(NUMBERED_CAUSE.exec(text)?.[1]), squeeze(text)];
  const [named] = [...BY_NAME[group]]
    .filter(([name]) => letters.includes(name))
    .sort(([a], [b]) => b.length - a.length);
  return { [group]: number?.toString() ?? named?.[1] };
}

export function causeIn({ mm, sm, pfcp, http, ngap }: Groups): Cause | undefined {
  if (mm) return coded('5GMM', /^\d+$/.test(mm) ? mm : MM_BY_NAME.get(squeeze(mm)));
  if (sm) return coded('5GSM', /^\d+$/.test(sm) ? sm : SM_BY_NAME.get(squeeze(sm)));
  if (!ngap) return pfcp ? coded('PFCP', pfcp) : coded('HTTP', http);
  const [name = '', group = 'misc'] = ngap.split(/[:/]/).reverse();
  return { protocol: 'NGAP', group, name };
}

export function sliceIn({ sst, sd }: Groups): Slice | undefined {
  const type = numberIn(sst);
  return type === undefined ? undefined : sliceWith(type, sd ? numberIn(`0x${sd}`) : undefined);
}

export const numberIn = (digits: string | undefined): number | undefined =>
  digits && Number.isSafeInteger(Number(digits)) ? Number(digits) : undefined;

function coded(protocol: Exclude<Cause['protocol'], 'NGAP'>, digits: string | undefined): Cause | undefined {
  const code = numberIn(digits);
  return code === undefined ? undefined : { protocol, code };
}
