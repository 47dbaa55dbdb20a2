// A trace that is being browsed. The next question is nearly always about the same one, so it keeps what it has read.
import { statSync } from 'node:fs';
import { unreadable } from '../errors';
import { type Instance, MESSAGES, type PacketsManifest } from '../trace/captures/layout';
import type { PacketIndex } from '../trace/captures/packet-index';
import { keyOfInstance } from '../trace/captures/queries/instances';
import { partsIn, shownAs } from '../trace/captures/queries/parts';
import { wordOf } from '../trace/dictionary';
import type { LineIndex } from '../trace/line-index';
import { linesManifestPath } from '../trace/lines';
import { marksAt } from '../trace/search';
import type { Block, Columns, Layout } from '../trace/table';
import { isElement } from './elements';
import { type Indexes, openIndexes } from './indexes';
import { codesWhere } from './selection';
import { type Subscriber, Subscribers } from './subscribers';

/** The columns of a large trace are hundreds of megabytes, which a window at rest should not hold. */
const IDLE_MS = 600_000;

interface Parties {
  readonly keys: readonly string[];
  readonly instances: ReadonlyMap<string, Instance>;
}
const NO_PARTIES: Parties = { keys: [], instances: new Map() };

export class OpenTrace implements Indexes {
  readonly packets: PacketIndex | undefined;
  readonly lines: LineIndex;
  private readonly held = new Map<string, { readonly inputs: string; readonly value: unknown }>();

  constructor(folder: string) {
    ({ packets: this.packets, lines: this.lines } = openIndexes(folder));
  }

  /** The key of each party's instance, in the order of the parties. */
  get partyKeys(): readonly string[] {
    return this.parties.keys;
  }

  /** By their keys. */
  get instances(): ReadonlyMap<string, Instance> {
    return this.parties.instances;
  }

  /** They take a pass over every message, which a subscriber's flow does not wait for. */
  private get parties(): Parties {
    return this.latest('parties', null, () => (this.packets ? this.nameParties(this.packets.manifest) : NO_PARTIES));
  }

  private nameParties(manifest: PacketsManifest): Parties {
    const [from, to, flags] = [
      this.column(MESSAGES, 'from'),
      this.column(MESSAGES, 'to'),
      this.column(MESSAGES, 'flags'),
    ];
    const shown = shownAs(manifest, partsIn({ from, to, flags }, manifest.parties.length), true);
    const instances = new Map(shown.values().map((instance) => [keyOfInstance(instance), instance]));
    const keys = manifest.elements.map((instance) => keyOfInstance(shown.get(instance) ?? instance));
    return { keys: manifest.parties.map((place) => wordOf(keys, place) ?? ''), instances };
  }

  get subscribers(): Subscribers {
    return this.latest('subscribers', null, () => new Subscribers(this));
  }

  subscriber(name: string): Subscriber {
    return this.latest('subscriber', name, () => this.subscribers.one(name));
  }

  /** The whole of it. A trace with no captures has only the blank first row. */
  column<C extends Columns, Name extends keyof C & string>(layout: Layout<C>, name: Name): Block<C>[Name] {
    const read = (): unknown => this.packets?.table(layout).range(name) ?? new Uint8Array(1);
    return this.latest(`${layout.name}.${name}`, null, read) as Block<C>[Name];
  }

  /** What `work` gave when it was last asked for under this name, if that was with the same inputs. */
  latest<Value>(name: string, given: unknown, work: () => Value): Value {
    const inputs = JSON.stringify(given);
    if (this.held.get(name)?.inputs !== inputs) this.held.set(name, { inputs, value: work() });
    return this.held.get(name)?.value as Value;
  }

  partiesOf(element: string): Uint8Array {
    return codesWhere(this.partyKeys, (key) => isElement(key, element));
  }

  /** For `Selection`: the aliases of the subscriber with this handle. */
  aliasesOf(handle: string): Uint8Array {
    const { captured } = this.subscriber(handle);
    if (!this.packets || captured === 0) return new Uint8Array();
    return marksAt(this.packets.aliasesOf([captured]), this.packets.subscribers.length);
  }
}

let current: { readonly version: string; readonly trace: OpenTrace; readonly idle: NodeJS.Timeout } | undefined;

function letGo(): void {
  clearTimeout(current?.idle);
  current = undefined;
}

export function openTrace(folder: string): OpenTrace {
  const version = `${writtenAt(folder)} ${folder}`;
  if (current?.version !== version) {
    letGo();
    current = { version, trace: new OpenTrace(folder), idle: setTimeout(letGo, IDLE_MS).unref() };
  }
  current.idle.refresh();
  return current.trace;
}

/** A trace can be deleted, or indexed again, between two questions. */
function writtenAt(folder: string): number {
  try {
    return statSync(linesManifestPath(folder)).mtimeMs;
  } catch (error) {
    throw unreadable(linesManifestPath(folder), error);
  }
}
