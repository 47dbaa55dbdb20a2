import type { Slice } from '../../protocols/slices';
import type { Setting } from '../change';
import type { Element } from '../picture';
import { hostsOf, labelOf, type Site } from '../site';
import { lineOf, type Node } from '../syntax/tree';

export const ASPECTS = [
  /** A file that its program would refuse. */
  'start',
  /** Two elements that listen on one address and port. */
  'socket',
  /** A gNB's PLMN, TAC or slices, against its AMF's. */
  'area',
  /** A UE's PLMN or radio address, against its gNB's. */
  'cell',
  'plmn',
  'slice',
  'dnn',
  'algorithms',
  'keys',
  'identity',
  'suci',
  'address',
  'discovery',
  'tunnel',
  'pool',
  'dns',
  'mtu',
  'token',
  'database',
] as const;
export type Aspect = (typeof ASPECTS)[number];

/** One of the values that should agree. One without a node is from the packets or a log. */
export interface End {
  readonly holder: string;
  readonly value: string;
  readonly nf: string;
  readonly node?: Node;
}

/** One way to make them agree. */
export interface Way {
  readonly end: End;
  /** Of the instance, where there is one. */
  readonly address?: string;
  readonly setting?: Setting;
  /** Where the wanted value comes from. */
  readonly source?: string;
  /** Its file is right, and it has not loaded it. */
  readonly restart?: true;
}

export interface Mismatch {
  readonly aspect: Aspect;
  readonly title: string;
  readonly summary: string;
  readonly ends: readonly End[];
  /** The likeliest first. */
  readonly ways: readonly [Way, ...Way[]];
  /** What tells the first way's end to be the odd one. Without it, nothing does. */
  readonly witness?: string;
  /** It fails whatever else the network holds. */
  readonly certain: boolean;
  /** Whom and what it would break. */
  readonly touches?: {
    readonly supis?: readonly string[];
    readonly slice?: Slice;
    readonly dnn?: string;
    readonly addresses?: readonly string[];
    readonly port?: number;
    readonly callers?: readonly string[];
    readonly peer?: string;
    readonly subnet?: string;
  };
}

export type Comparison = (site: Site) => Mismatch[];

export function endOf(element: Element, value: string, node: Node, role = ''): End {
  return { holder: `${labelOf(element)}${role && `, ${role}`}`, value, nf: element.nf, node };
}

export function placeOf(node: Node): string {
  const own = node.variable ?? node;
  return `${own.file.name} line ${lineOf(own)}`;
}

/** `from` is the end that has the wanted value. */
export function way(element: Element | undefined, end: End, setting: Setting | undefined, from?: End): Way {
  const source = from && (from.node ? `${placeOf(from.node)} (${from.holder})` : 'what is asked for');
  return { end, address: element && hostsOf(element)[0], setting, source };
}

/** The one value that all of them have, if there is just one. */
export function onlyOne<Value>(values: readonly Value[], key: (value: Value) => string = String): Value | undefined {
  return new Set(values.map(key)).size === 1 ? values[0] : undefined;
}
