// A secret typed in Settings is sealed by the system's keyring. Where there is none, it is held only until Dispatch quits.
import { safeStorage } from 'electron';

const held = new Map<string, string | undefined>();

/** On Linux with no keyring, safeStorage would seal with a password that everyone knows. */
export const hasKeyring = (): boolean =>
  safeStorage.isEncryptionAvailable() &&
  (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text');

/** Gives what may be stored, if anything. */
export function seal(name: string, secret: string | undefined): string | undefined {
  held.set(name, secret);
  return secret && hasKeyring() ? safeStorage.encryptString(secret).toString('base64') : undefined;
}

/** Undefined if it is lost: there is no keyring, or not the one that sealed it. */
export function unseal(name: string, sealed: string | undefined): string | undefined {
  try {
    return sealed && hasKeyring() ? safeStorage.decryptString(Buffer.from(sealed, 'base64')) : held.get(name);
  } catch {
    return held.get(name);
  }
}
