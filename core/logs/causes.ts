import { MM_CAUSES, SM_CAUSES } from '../protocols/nas/names';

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

/** The cause in a phrase's named groups, in the form that the captures give it. */
export function causeIn({
  mm,
  sm,
  pfcp,
  http,
  ngap,
}: Readonly<Record<string, string | undefined>>): string | undefined {
  const coded = (protocol: string, word: string, names: ReadonlyMap<string, string>): string | undefined => {
    const code = /^\d+$/.test(word) ? word : names.get(squeeze(word));
    return code && `${protocol} ${code}`;
  };
  if (mm) return coded('5GMM', mm, MM_BY_NAME);
  if (sm) return coded('5GSM', sm, SM_BY_NAME);
  if (ngap) return `NGAP ${ngap.replace(':', '/')}`;
  return pfcp ? `PFCP ${pfcp}` : http && `HTTP ${http}`;
}
