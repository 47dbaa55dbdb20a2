import { mkdtempSync, readdirSync, realpathSync, type Stats, statSync } from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { peek } from '../capture/capture-set';
import { formatBytes, LIMITS } from '../capture/limits';
import { CONFIGURATION_NAME } from '../configuration/recognition';
import { ENV_NAME } from '../configuration/syntax/documents';
import { DispatchError, messageOf, unreadable } from '../errors';
import type { KeyFileKind } from '../keys/key-files';
import { listed } from '../wording';
import { isAside, kindOf, type Packing } from './file-kinds';
import type { InputFile } from './holdings';
import { TooLarge, Unpacker } from './unpack';

export interface KeyFile extends InputFile {
  readonly kind: KeyFileKind;
}

export interface Inputs {
  readonly keys: KeyFile[];
  readonly captures: InputFile[];
  readonly logs: InputFile[];
  readonly configuration: InputFile[];
  /** Documents that are no evidence by themselves. Configuration may name one, as it does a key file. */
  readonly others: InputFile[];
  readonly skipped: { readonly note: string; readonly wasEvidence: boolean }[];
  /** When the newest of them was written, in epoch seconds. */
  modified: number;
}

/**
 * Finds the captures, logs and configuration in files, folders and archives. A file that was named and cannot be read is an error. One
 * that was only found is skipped, with a note. Citations call each by its path from the folder that holds them all.
 */
export async function collectInputs(
  paths: readonly string[],
  scratch: string,
  { onto, fetched }: { onto?: string; fetched?: string } = {},
): Promise<Inputs> {
  const absolute = paths.map((path) => resolve(path));
  const folders = absolute.map((path, at) => (statOf(path, paths[at] ?? path).isDirectory() ? path : dirname(path)));
  const collector = new Collector(new Unpacker(scratch));
  const base = commonFolder(folders);
  if (onto) await collector.addFolder(onto, 'kept');
  if (fetched) await collector.addFolder(fetched, 'fetched');
  for (const [at, path] of absolute.entries())
    await collector.add(path, relative(base, path).split(sep).join('/'), paths[at]);
  return collector.finish(paths);
}

/** The same of files that once held keys. Whatever has become of one, it is no error. */
export async function collectKeyInputs(paths: readonly string[], scratch: string): Promise<Inputs> {
  const collector = new Collector(new Unpacker(mkdtempSync(join(scratch, 'keys-'))));
  for (const path of paths) await collector.add(path, basename(path));
  return collector.inputs;
}

function statOf(path: string, shown: string): Stats {
  try {
    return statSync(path);
  } catch (error) {
    throw unreadable(shown, error);
  }
}

function commonFolder([first = sep, ...others]: readonly string[]): string {
  let folder = first;
  while (folder !== dirname(folder) && others.some((other) => relative(folder, other).split(sep)[0] === '..'))
    folder = dirname(folder);
  return folder;
}

class Collector {
  readonly inputs: Inputs = {
    keys: [],
    captures: [],
    logs: [],
    configuration: [],
    others: [],
    skipped: [],
    modified: 0,
  };
  private readonly ignored: string[] = [];
  /** Notes and old copies that were named, as a whole selection or a glob names them. They count only by themselves. */
  private readonly spares: InputFile[] = [];
  private readonly names = new Set<string>();
  private readonly visited = new Set<string>();
  private origin: InputFile['origin'] = 'given';
  private archive: string | undefined;

  constructor(private readonly unpacker: Unpacker) {}

  /** Its files keep the names that they have in it. */
  async addFolder(path: string, origin: InputFile['origin']): Promise<void> {
    this.origin = origin;
    await this.add(path, '', path);
    this.origin = 'given';
  }

  /** `given` is the path as the analyst wrote it, for a file that they named themselves. */
  async add(path: string, name: string, given?: string, nesting = 0): Promise<void> {
    try {
      await this.read(path, name, given, nesting);
    } catch (error) {
      if (error instanceof DispatchError) throw error;
      if (given !== undefined || error instanceof TooLarge) throw unreadable(given ?? name, error);
      this.inputs.skipped.push({ note: `Skipped ${unreadable(name, error).message}`, wasEvidence: true });
    }
  }

  finish(paths: readonly string[]): Inputs {
    const { captures, logs, configuration, skipped } = this.inputs;
    // Variables mean nothing without a file that uses them.
    if (configuration.every(({ name }) => ENV_NAME.test(name))) configuration.length = 0;
    if (captures.length + logs.length + configuration.length === 0) logs.push(...this.spares);
    else this.ignored.push(...this.spares.map(({ name }) => name));
    if (this.ignored.length > 0)
      skipped.push({ note: `Left out, as neither captures nor logs: ${listed(this.ignored, 6)}.`, wasEvidence: false });
    if (captures.length + logs.length + configuration.length === 0) {
      throw new DispatchError(
        'input',
        [
          `${listed(paths)}: there is no capture or log in it.`,
          ...(this.inputs.keys.length > 0 ? ['Give its keys together with the capture that they open.'] : []),
          ...skipped.map(({ note }) => note),
        ].join(' '),
      );
    }
    for (const files of [captures, logs, configuration]) files.sort((a, b) => (a.name < b.name ? -1 : 1));
    return this.inputs;
  }

  private async read(path: string, name: string, given: string | undefined, nesting: number): Promise<void> {
    const [stats, real] = [statSync(path), realpathSync(path)];
    if (this.visited.has(real)) return;
    if (this.visited.add(real).size > LIMITS.files)
      throw new TooLarge(`that makes more than the limit of ${LIMITS.files} files. Give only the ones that matter`);
    if (stats.isDirectory()) {
      for (const entry of readdirSync(path).sort())
        if (!entry.startsWith('.') || entry === '.env')
          await this.add(join(path, entry), name ? `${name}/${entry}` : entry);
      return;
    }
    if (!stats.isFile()) throw new Error('not a regular file. Save it to one first');
    if (stats.size > LIMITS.fileBytes)
      throw new TooLarge(`it is larger than the limit of ${formatBytes(LIMITS.fileBytes)}. Split it with editcap`);
    const isSpare = this.origin === 'given' && isAside(name, given !== undefined);
    const isLeftOut = isSpare && given === undefined;
    if (isLeftOut && !CONFIGURATION_NAME.test(name)) return void this.ignored.push(name);
    const found = kindOf(path, name);
    if (nesting === 0) this.archive = found.kind === 'packed' ? path : undefined;
    if (found.kind === 'keys') return this.addKeys({ ...this.fileAt(path, name), kind: found.form });
    if (found.kind === 'configuration') return void this.inputs.configuration.push(this.fileAt(path, name));
    if (isLeftOut) return void this.ignored.push(name);
    if (nesting === 0) this.inputs.modified = Math.max(this.inputs.modified, stats.mtimeMs / 1000);

    if (found.kind === 'packed') {
      if (nesting >= LIMITS.archiveNesting)
        throw new TooLarge(`archives are nested more than ${LIMITS.archiveNesting} deep`);
      await this.unpack(found.packing, path, name, given, nesting + 1);
    } else if (found.kind === 'capture') {
      const { frames, ending } = peek({ name, path });
      if (frames === 0 && ending !== 'end')
        throw new Error(`the capture is ${ending === 'cut' ? 'truncated' : 'damaged'} before its first whole packet`);
      this.inputs.captures.push(this.fileAt(path, name));
    } else if (found.kind === 'unreadable') {
      if (given !== undefined || found.lost) throw new Error(found.cause);
      this.ignored.push(name);
    } else if (found.kind === 'document') {
      this.ignored.push(name);
      this.inputs.others.push({ name, path, origin: this.origin });
    } else if (this.origin !== 'given' || (found.kind === 'log' && !isSpare))
      this.inputs.logs.push(this.fileAt(path, name));
    else if (given !== undefined) this.spares.push(this.fileAt(path, name));
    else this.ignored.push(name);
  }

  /** Configuration may name a private key's file. */
  private addKeys(file: KeyFile): void {
    this.inputs.keys.push(file);
    if (file.kind === 'private-key') this.inputs.others.push(file);
  }

  /** A citation has to name one file. In a trace's folder, a name that begins with a dot is the trace's own. */
  private fileAt(path: string, found: string): InputFile {
    const name = found.replace(/(^|\/)\.(?!env$)/g, '$1_');
    let free = name;
    for (let copy = 2; this.names.has(free); copy++) free = `${copy}/${name}`;
    this.names.add(free);
    return { name: free, path: realpathSync(path), origin: this.origin, archive: this.archive };
  }

  private async unpack(
    packing: Packing,
    path: string,
    name: string,
    given: string | undefined,
    nesting: number,
  ): Promise<void> {
    const kind = typeof packing === 'string' ? packing : packing.name;
    const damaged = (error: unknown): never => {
      throw error instanceof TooLarge
        ? error
        : new Error(`the ${kind} archive cannot be unpacked (${messageOf(error)})`);
    };
    if (typeof packing !== 'string')
      await this.read(await this.unpacker.expand(packing, path).catch(damaged), name, given, nesting);
    else
      for (const member of await this.unpacker[packing === 'zip' ? 'unzip' : 'untar'](path).catch(damaged))
        await this.add(member.path, `${name}/${member.name}`, undefined, nesting);
  }
}
