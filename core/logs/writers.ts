import { basename } from 'node:path';
import { CORE_NFS } from '../flows/nf';
import type { LogFormat } from './format';

const ALIASES: Readonly<Record<string, string>> = {
  gnb: 'gnb',
  gnodeb: 'gnb',
  cu: 'gnb',
  du: 'gnb',
  packetrusher: 'gnb',
  gnbsim: 'gnb',
  srsgnb: 'gnb',
  oaignb: 'gnb',
  softmodem: 'gnb',
  uesoftmodem: 'ue',
  ue: 'ue',
  ues: 'ue',
  srsue: 'ue',
  mongo: 'mongodb',
  mongod: 'mongodb',
  mongodb: 'mongodb',
  mysql: 'mysql',
  mysqld: 'mysql',
  mariadb: 'mysql',
  spgwu: 'upf',
  eupf: 'upf',
};

/** The element in the name of a file, container, pod or unit: `amf.log.1`, `open5gs-smfd`, `v-sepp`, `upf2`. */
export function elementNamed(name: string): string | undefined {
  const words = (name.toLowerCase().match(/[a-z]+/g) ?? []).map((word) => word.replace(/logs?$/, ''));
  // free5GC's NFs write their own database calls to `mongodb_library.log`.
  if (words.includes('library')) return undefined;
  const found = new Set(
    words.flatMap((word) =>
      Object.hasOwn(ALIASES, word) ? ALIASES[word] : (CORE_NFS.find((nf) => word === nf || word === `${nf}d`) ?? []),
    ),
  );
  return found.size === 1 ? [...found][0] : undefined;
}

const STACKS = /5g|oai|srs|ella|core|ueransim|iwf|tngf|nwdaf|webui|webconsole/i;

/** Whether the name of a unit, container or program suggests any part of a mobile network. */
export const isOfNetwork = (name: string): boolean => elementNamed(name) !== undefined || STACKS.test(name);

/** The element in the name of a configuration file, which free5GC names as `amfcfg.yaml`. */
export const elementConfiguredBy = (name: string): string | undefined => elementNamed(name.replace('cfg', ''));

/** The lines of one file, or of one container or program within it. */
export class Writer {
  /** The element in its name, or in its file's. */
  readonly named: string | undefined;
  /** Its latest stamp, as written. */
  latest = 0;
  /** For each format of its lines, the NFs that those have named as their own. */
  private readonly signed = new Map<LogFormat, Set<string>>();

  constructor(
    /** Undefined for the lines of a file that nothing else is known to have written. */
    readonly name: string | undefined,
    file: string,
  ) {
    this.named = elementNamed(name ?? basename(file));
  }

  sign(format: LogFormat, element: string | undefined): void {
    const elements = this.signed.get(format) ?? new Set();
    this.signed.set(format, element ? elements.add(element) : elements);
  }

  /** Each element that it is, with the software that this runs. The element is undefined where nothing tells it. */
  get programs(): { format: LogFormat; element: string | undefined }[] {
    const signed = [...this.signed].flatMap(([format, own]) => [...own].map((element) => ({ format, element })));
    return signed.length > 0 ? signed : [...this.signed.keys()].map((format) => ({ format, element: this.named }));
  }

  /** Who wrote a line that does not say. What the others say outranks the name, which someone may have chosen freely. */
  elementOf(format?: LogFormat): string | undefined {
    const own = format && this.signed.get(format);
    const elements = own?.size ? own : new Set(this.programs.map(({ element }) => element));
    if (elements.size === 0) return this.named;
    return elements.size === 1 ? [...elements][0] : undefined;
  }
}
