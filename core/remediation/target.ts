import type * as z from 'zod';
import type { Run } from './commands';
import type { Operation } from './proposal';

/** The action cannot be made into a proposal on this target. The message goes in the record. */
export class Unfit extends Error {}

/** The action is sound, but this target gives no way to carry it out. A person still can. */
export class OutOfReach extends Unfit {}

/** A configuration file as it is now and as it was last committed. */
export interface ConfigFile {
  readonly path: string;
  readonly text: string;
  readonly committed: { readonly commit: string; readonly text: string } | undefined;
}

export interface ConfigFiles {
  /** The path of an element's file, given the name that its software usually has for it. */
  find(nf: string, usualName: string): Promise<string | undefined>;
  read(path: string): Promise<ConfigFile>;
  write(path: string, text: string): Operation;
}

/** A named network, and the ways in which it can be changed. Anything that it cannot do throws `Unfit`. */
export interface Target {
  readonly name: string;
  /** Nothing runs: executing means that the analyst confirms having done the steps. */
  readonly byHand: boolean;
  /** Its elements, by NF. */
  elements(): Promise<string[]>;
  /** `address` tells instances apart where there are several. */
  restart(nf: string, address?: string): Promise<Operation[]>;
  /** Read-only commands that show whether an NF runs. */
  probe(nf: string, address?: string): Promise<Operation[]>;
  reseed(imsi: string): Operation[];
  capture(scenario: string): Operation[];
  /** Absent where its files cannot be read. */
  readonly files?: ConfigFiles;
}

export interface TargetKind<Definition extends { kind: string; name: string }> {
  readonly definition: z.ZodType<Definition>;
  open(definition: Definition, run: Run): Target;
}
