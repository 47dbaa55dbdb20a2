/** `input`: bad usage or something unreadable. `refused`: understood, but not allowed now. */
export const FAULT_KINDS = ['input', 'refused', 'cancelled', 'failed'] as const;
export type FaultKind = (typeof FAULT_KINDS)[number];

/** An error whose message is written for the analyst: it names the thing, the cause and the way out. */
export class DispatchError extends Error {
  constructor(
    readonly kind: FaultKind,
    message: string,
  ) {
    super(message);
    this.name = 'DispatchError';
  }
}

/** An error as plain data, for crossing a worker or IPC boundary. */
export interface Fault {
  readonly kind: FaultKind;
  readonly message: string;
}

export function toFault(error: unknown): Fault {
  if (error instanceof DispatchError) return { kind: error.kind, message: error.message };
  return { kind: 'failed', message: messageOf(error) };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** Such as `ENOENT` or `SQLITE_BUSY`. Empty if it has none. */
export function codeOf(error: unknown): string {
  return error instanceof Error && 'code' in error ? String(error.code) : '';
}

const FILE_CAUSES: Readonly<Record<string, string>> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'no such file or folder',
  EACCES: 'permission denied',
  EISDIR: 'it is a folder, not a file',
};

export function unreadable(path: string, error: unknown): DispatchError {
  return new DispatchError('input', `${path}: ${FILE_CAUSES[codeOf(error)] ?? messageOf(error)}.`);
}
