import type { Origin } from '../capture/packet';
import { memberOf, textOf } from '../protocols/sbi/body';
import { type Slice, sliceOf } from '../protocols/slices';
import type { Party, Peer } from './peers';
import type { Procedure } from './procedure';
import type { Route } from './routes';
import { NO_ONE, type Subscriber } from './subscribers';

/** One hop of a call, from its request until its answer. */
export class SbiCall {
  subscriber: Subscriber = NO_ONE;
  /** The created resource that it acts on, such as an SM context. */
  resource: string | undefined;
  /** The PDU session that its body names, or 0. */
  sessionId = 0;
  procedure: Procedure | undefined;
  /** The same call on its way to whoever passed it on. */
  earlierHop: SbiCall | undefined;
  isWaiting = true;
  /** The like calls with which it waits to be seen passed on. */
  heldAmong: SbiCall[] | undefined;
  /** Its row among the trace's messages. */
  message = 0;

  constructor(
    /** From 1. */
    readonly hop: number,
    readonly origin: Origin,
    readonly client: Party,
    /** Stands for the connection. */
    readonly connection: object,
    readonly server: Peer,
    readonly path: string,
    readonly route: Route,
    /** Where an SCP is asked to send it. */
    readonly target: string | undefined,
  ) {}
}

/** A query parameter, which for structured values is JSON (TS 29.500, clause 5.2.10). */
export function parameterOf(path: string, name: string): string | undefined {
  const query = path.indexOf('?');
  return query === -1 ? undefined : (new URLSearchParams(path.slice(query)).get(name) ?? undefined);
}

export function sliceInJson(snssai: unknown): Slice | undefined {
  const [sst, sd] = [memberOf(snssai, 'sst'), textOf(snssai, 'sd')];
  if (typeof sst !== 'number' || !Number.isInteger(sst)) return undefined;
  return sd && /^(0x)?[0-9a-f]{1,6}$/i.test(sd) ? sliceOf(sst, Number.parseInt(sd, 16)) : sliceOf(sst);
}

/** The first S-NSSAI in some JSON text, without parsing the rest. */
export function sliceInText(json: string): Slice | undefined {
  const object = /\{[^{}]*"sst"[^{}]*\}/.exec(json)?.[0] ?? '';
  const sst = /"sst"\s*:\s*(\d+)/.exec(object)?.[1];
  return sst === undefined ? undefined : sliceInJson({ sst: Number(sst), sd: /"sd"\s*:\s*"(\w*)"/.exec(object)?.[1] });
}

export function sliceInQuery(path: string): Slice | undefined {
  const query = path.indexOf('?');
  return query === -1 ? undefined : sliceInText([...new URLSearchParams(path.slice(query)).values()].join(' '));
}
