import { CORE_NFS } from '../flows/nf';

const ALIASES: Readonly<Record<string, string>> = {
  gnb: 'gnb',
  gnodeb: 'gnb',
  packetrusher: 'gnb',
  gnbsim: 'gnb',
  ue: 'ue',
  ues: 'ue',
  srsue: 'ue',
  mongo: 'mongodb',
  mongod: 'mongodb',
  mongodb: 'mongodb',
  spgwu: 'upf',
};

/** The element in the name of a file, container, pod or unit: `amf.log.1`, `open5gs-smfd`, `v-sepp`, `upf2`. */
export function elementNamed(name: string): string | undefined {
  const found = new Set(
    (name.toLowerCase().match(/[a-z]+/g) ?? []).flatMap((word) =>
      Object.hasOwn(ALIASES, word) ? ALIASES[word] : (CORE_NFS.find((nf) => word === nf || word === `${nf}d`) ?? []),
    ),
  );
  return found.size === 1 ? [...found][0] : undefined;
}

/** The same for a configuration file, which free5GC names as `amfcfg.yaml`. */
export const elementConfiguredBy = (name: string): string | undefined => elementNamed(name.replace('cfg', ''));

/** The lines of one file, or of one container or program within it. */
export class Writer {
  /** The NFs that its lines have named as their own. */
  readonly signed = new Set<string>();
  /** The element in its name. */
  readonly named: string | undefined;

  constructor(readonly name: string) {
    this.named = elementNamed(name);
  }

  /** What the lines say outranks the name, which someone may have chosen freely. */
  get element(): string | undefined {
    if (this.signed.size === 0) return this.named;
    return this.signed.size === 1 ? [...this.signed][0] : undefined;
  }
}
