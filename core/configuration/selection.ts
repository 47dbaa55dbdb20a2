// Which of the files are in use. The rest are earlier versions, copies and samples, and raise nothing.
import { posix } from 'node:path';
import { compare } from './comparison';
import { overlap } from './comparison/pools';
import { unloaded } from './comparison/unloaded';
import { areTwoHosts, type Contents, idleOn } from './hosts';
import type { Element } from './picture';
import type { ConfigurationFile } from './reading';
import { hostsOf, type Sent, Site } from './site';
import { nativeBeside } from './strangers';

type File = ConfigurationFile;

export interface Selection {
  readonly inUse: readonly File[];
  /** For a file in use, the version before it. */
  readonly earlier: ReadonlyMap<File, File>;
  /** Why each of the others is left out. */
  readonly aside: ReadonlyMap<File, string>;
  /** In use only by a guess among files that claim to be the same element. */
  readonly guessed: ReadonlySet<File>;
}

const word = (words: string): RegExp => new RegExp(`(?<![a-z])(?:${words})(?![a-z])`, 'i');
const BACKUP = word('bak|bkp|backups?|old|orig|original|copy|prev|previous|before|save[d]?|good|worked|working');
const SAMPLE = word('samples?|examples?|templates?|stock|dist|defaults?|test\\w*|unused|rpmnew');
/** As in `amf.yaml.1`, `amf.yaml~` and `amf (2).yaml`. */
const MARKED_COPY = /\.(ya?ml|conf|cfg|json|env)(?![a-z])[^/]+$|\(\d+\)[^/]*$/i;
/** What is put before the name of a file that is added to an incident which already has one of that name. */
export const ADDED_AGAIN = /^(\d+)\//;
const USUAL_NAME = /^([a-z]{2,5}(cfg)?|config)\.(ya?ml|conf)$/;
/** Copying a folder spreads its files' dates over less than this. */
const CLEARLY_LATER_SECONDS = 60;
/** Each candidate costs a whole comparison. */
const MOST_TRIED = 12;

const nameOf = ({ text }: File): string => text.name;
const depthOf = (file: File): number => nameOf(file).split('/').length;
const baseOf = (file: File): string => posix.basename(nameOf(file));
const rolesOf = ({ elements, subscribers, containers }: File): string[] => [
  ...elements.map(({ nf }) => nf),
  ...(subscribers ? ['export'] : []),
  ...(containers.length > 0 ? ['compose'] : []),
];
const subnetsIn = ({ elements }: File, role: string): string[] =>
  elements.flatMap(({ nf, pools = [] }) => (nf === role ? pools.map(({ value }) => value) : []));
const shareRole = (a: File, b: File): boolean => rolesOf(a).some((role) => rolesOf(b).includes(role));
/** `amf` of `amf-old.yaml.bak`. */
const stemOf = (file: File): string =>
  baseOf(file)
    .replace(/(?<!^)\..*|\s*\(\d+\)/g, '')
    .replace(BACKUP, '')
    .replace(/^[\W_]+|[\W_]+$/g, '');

function isSameInstance(a: Element, b: Element): boolean {
  if (a.nf !== b.nf || a.root.file === b.root.file || (a.identity && b.identity && a.identity !== b.identity))
    return false;
  if (a.sim || b.sim) return a.sim?.supi.value === b.sim?.supi.value;
  const [ours, theirs] = [hostsOf(a), hostsOf(b)];
  return ours.length + theirs.length === 0
    ? a.software === b.software && a.root.key === b.root.key
    : ours.some((host) => theirs.includes(host));
}

const areRivals = (a: File, b: File): boolean =>
  a.elements.some((one) => b.elements.some((other) => isSameInstance(one, other)));

export function select(files: readonly File[], sent: Sent): Selection {
  return new Selector(files, sent).select();
}

class Selector {
  private readonly earlier = new Map<File, File>();
  private readonly aside = new Map<File, string>();
  private readonly guessed = new Set<File>();
  private readonly winners = new Set<File>();

  constructor(
    private readonly files: readonly File[],
    private readonly sent: Sent,
  ) {}

  private get inUse(): File[] {
    return this.files.filter((file) => !this.aside.has(file));
  }

  select(): Selection {
    for (const file of this.files)
      if (file.fault && /\{\{|\{%|@[\w-]+@/.test(file.text.text)) this.aside.set(file, 'a template');
    this.leaveSuperseded();
    this.leaveEarlierFolders(this.leaveIdleOnHosts());
    this.leaveCopies();
    this.leaveUnmounted();
    this.leaveRivals();
    this.leaveStrangers();
    return { inUse: this.inUse, earlier: this.earlier, aside: this.aside, guessed: this.guessed };
  }

  private trouble(files: readonly File[]): number {
    return compare(new Site(files, this.sent)).reduce((sum, { certain }) => sum + (certain ? 10 : 1), 0);
  }

  private troubleWithout(left: File): number {
    return this.trouble(this.inUse.filter((file) => file !== left));
  }

  private leaveSuperseded(): void {
    const times = (file: File): number => Number(ADDED_AGAIN.exec(nameOf(file))?.[1] ?? 1);
    for (const versions of Map.groupBy(this.files, (file) => nameOf(file).replace(ADDED_AGAIN, '')).values()) {
      const [latest, ...before] = versions.sort((a, b) => times(b) - times(a)) as [File, ...File[]];
      const isSame = (file: File): boolean =>
        file.elements.length === 0 || latest.elements.length === 0 || areRivals(file, latest);
      if (!before.some((file) => times(file) === 1) || !before.every(isSame)) continue;
      for (const file of before) this.aside.set(file, 'given again since');
      this.earlier.set(latest, before[0] as File);
    }
  }

  /** Gives the names of the folders that are each a host's. */
  private leaveIdleOnHosts(): string[] {
    const folders = foldersOf(this.inUse).filter(({ name }) => !BACKUP.test(name) && !SAMPLE.test(name));
    const hosts = folders.filter((a) => folders.some((b) => areTwoHosts(a.contents, b.contents)));
    for (const file of idleOn(hosts.map(({ contents }) => contents)))
      this.aside.set(file, 'a stock file of an NF that runs on another host');
    return hosts.map(({ name }) => name);
  }

  /** Two folders with the same files for the same elements are two versions. */
  private leaveEarlierFolders(hosts: readonly string[]): void {
    const folders = foldersOf(this.inUse);
    for (const a of folders)
      for (const b of folders.slice(folders.indexOf(a) + 1)) {
        if (hosts.includes(a.name) && hosts.includes(b.name)) continue;
        const pairs = pairsOf(a, b);
        const alike = pairs.filter(([one, other]) => one.text.text === other.text.text || areRivals(one, other));
        const isLeft = [a, b].some(({ files }) => files.every((file) => this.aside.has(file)));
        if (isLeft || alike.length === 0 || 2 * alike.length < Math.min(a.files.length, b.files.length)) continue;
        const [why, isFirstEarlier] = this.order(a, b, pairs);
        const [then, now] = isFirstEarlier ? [a, b] : [b, a];
        for (const file of then.files) this.aside.set(file, `an earlier version of ${now.name}, by ${why}`);
        // Among the folders of several hosts, two that are alike may well be two more hosts.
        if (hosts.length > 0 && !BACKUP.test(then.name)) for (const file of now.files) this.guessed.add(file);
        for (const [present, past] of pairsOf(now, then)) this.earlier.set(present, past);
      }
  }

  private order(a: Folder, b: Folder, pairs: readonly [File, File][]): [why: string, isFirstEarlier: boolean] {
    if (BACKUP.test(a.name) !== BACKUP.test(b.name)) return ['its name', BACKUP.test(a.name)];
    const changed = pairs.filter(([one, other]) => one.text.text !== other.text.text);
    const lead =
      Math.max(...changed.map(([, other]) => other.modified)) - Math.max(...changed.map(([one]) => one.modified));
    if (Math.abs(lead) > CLEARLY_LATER_SECONDS) return ["its files' dates", lead > 0];
    const [first, second] = [b, a].map((left) =>
      this.trouble(this.inUse.filter((file) => !left.files.includes(file))),
    ) as [number, number];
    return first === second ? ['the order of their names', true] : ['having fewer mismatches', first < second];
  }

  private leaveCopies(): void {
    const depth = commonDepth(this.inUse);
    const pathOf = (file: File): string => nameOf(file).split('/').slice(depth).join('/');
    const isCopy = (file: File): boolean =>
      [BACKUP, SAMPLE, MARKED_COPY].some((mark) => mark.test(pathOf(file))) && !this.sent.loaded.includes(pathOf(file));
    const real = this.inUse.filter((file) => !isCopy(file));
    for (const copy of this.inUse.filter(isCopy)) {
      const original = real.find((file) => stemOf(file) === stemOf(copy)) ?? real.find((file) => areRivals(file, copy));
      const isSample = SAMPLE.test(pathOf(copy)) || baseOf(copy).endsWith('.in');
      if (original || real.some((file) => shareRole(file, copy)) || (real.length > 0 && (isSample || copy.fault)))
        this.aside.set(copy, isSample ? 'a sample' : 'a copy');
      const known = original && this.earlier.get(original);
      if (original && !isSample && !copy.fault && (!known || known.modified < copy.modified))
        this.earlier.set(original, copy);
    }
  }

  private leaveUnmounted(): void {
    const mounts = this.inUse.flatMap(({ containers }) => containers.flatMap((container) => container.mounts));
    const isMounted = (file: File): boolean =>
      mounts.some((mount) => nameOf(file) === mount || nameOf(file).startsWith(`${mount}/`));
    const mounted = this.inUse.filter((file) => file.elements.length > 0 && isMounted(file));
    for (const file of this.inUse) {
      const rival = mounted.find((other) => areRivals(file, other));
      if (rival && !isMounted(file) && file.containers.length === 0) this.aside.set(file, 'mounted by no service');
    }
  }

  /** Of the files that claim one address or identity, the one that a log names or the packets match, then the usual name, then the best fit. */
  private leaveRivals(): void {
    // From the top down, so that a folder of alternatives gives way to the files above it.
    for (const file of this.inUse.sort((a, b) => depthOf(a) - depthOf(b))) {
      const rivals = this.aside.has(file)
        ? []
        : this.inUse.filter((other) => other === file || (areRivals(file, other) && !this.areBothNeeded(file, other)));
      if (rivals.length < 2) continue;
      const tests = [
        (each: File) => this.sent.loaded.includes(baseOf(each)),
        (each: File) => unloaded(new Site([each], this.sent)).length === 0,
        (each: File) => USUAL_NAME.test(baseOf(each)),
        (each: File) => depthOf(each) === Math.min(...rivals.map(depthOf)),
      ];
      const left = tests
        .reduce((some, test) => (some.some(test) ? some.filter(test) : some), rivals)
        .slice(0, MOST_TRIED);
      const others = this.inUse.filter((each) => !rivals.includes(each));
      const troubles = left.map((each) => (left.length > 1 ? this.trouble([...others, each]) : 0));
      const chosen = left[troubles.indexOf(Math.min(...troubles))] as File;
      if (left.length > 1) this.guessed.add(chosen);
      for (const rival of rivals)
        if (rival !== chosen) this.supplant(rival, chosen, `for the same element as ${nameOf(chosen)}`);
    }
  }

  /** UPFs that listen on an interface have no address to tell them apart. Each may still serve a pool that the other lacks. */
  private areBothNeeded(a: File, b: File): boolean {
    if ([...a.elements, ...b.elements].some((element) => hostsOf(element).length > 0)) return false;
    const handedOut = this.inUse.flatMap((file) => subnetsIn(file, 'smf'));
    const servesAlone = (one: File, other: File): boolean =>
      subnetsIn(one, 'upf').some(
        (pool) =>
          handedOut.some((each) => overlap(each, pool)) && !subnetsIn(other, 'upf').some((each) => overlap(each, pool)),
      );
    return servesAlone(a, b) && servesAlone(b, a);
  }

  private leaveStrangers(): void {
    const elements = this.inUse.flatMap((file) => file.elements);
    const weighed = new Set<File>();
    for (const file of this.inUse) {
      const natives = file.elements.map((element) => nativeBeside(element, elements, this.sent));
      const native = this.inUse.find((other) => other.elements.includes(natives[0] as Element));
      if (!native || !natives.every(Boolean)) continue;
      // The one that fits the rest worse may as well be the stray.
      if (!weighed.has(native) && this.troubleWithout(native) < this.troubleWithout(file)) this.guessed.add(native);
      weighed.add(native);
      this.supplant(file, native, 'of another network');
    }
  }

  /** A folder that has its own file for an element that is configured outside it is another deployment, all of it. */
  private supplant(loser: File, winner: File, why: string): void {
    const steps = nameOf(loser).split('/').slice(0, -1);
    const folder = steps
      .map((_, at) => `${steps.slice(0, at + 1).join('/')}/`)
      .find((each) => !nameOf(winner).startsWith(each));
    const others = folder ? this.inUse.filter((file) => nameOf(file).startsWith(folder)) : [];
    this.aside.set(loser, why);
    if (others.some((file) => this.winners.has(file))) return;
    // With the only AMF it is likelier the control plane's host, on which a package left that file.
    const hasAmf = (file: File): boolean => rolesOf(file).includes('amf');
    const amfs = this.inUse.filter(hasAmf);
    if (amfs.length > 0 && amfs.every((file) => others.includes(file))) {
      for (const file of others) this.guessed.add(file);
      return;
    }
    for (const file of others) this.aside.set(file, `another deployment, in ${folder}`);
    this.winners.add(winner);
  }
}

interface Folder {
  readonly name: string;
  readonly files: readonly File[];
  readonly contents: Contents;
}

/** How many folders all their names begin with. */
function commonDepth(files: readonly File[]): number {
  const [first = [], ...others] = files.map((file) => nameOf(file).split('/').slice(0, -1));
  const parting = first.findIndex((step, at) => others.some((other) => other[at] !== step));
  return parting === -1 ? first.length : parting;
}

function foldersOf(files: readonly File[]): Folder[] {
  const depth = commonDepth(files);
  const nested = files.filter((file) => nameOf(file).split('/').length > depth + 1);
  return [...Map.groupBy(nested, (file) => nameOf(file).split('/')[depth] as string)].map(([name, own]) => ({
    name,
    files: own,
    contents: new Map(
      own.map((file) => [
        nameOf(file)
          .split('/')
          .slice(depth + 1)
          .join('/'),
        file,
      ]),
    ),
  }));
}

function pairsOf(a: Folder, b: Folder): [File, File][] {
  return [...a.contents].flatMap(([path, file]): [File, File][] => {
    const twin = b.contents.get(path);
    return twin ? [[file, twin]] : [];
  });
}
