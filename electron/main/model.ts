// The model's key in the window: sealed by the system's keyring, or else held only until Dispatch quits.
import { safeStorage } from 'electron';
import { accessFromEnvironment } from '../../core/connectors/model';
import { checked } from '../../core/documents';
import { DispatchError } from '../../core/errors';
import { describeAccess, ModelSetting, modelSettings } from '../../core/incident/consultation';
import type { Desk } from '../../core/incident/desk';
import type { ModelStatus, Request } from '../contract';

let unsealed: string | undefined;

/** On Linux with no keyring, safeStorage would seal with a password that everyone knows. */
const hasKeyring = (): boolean =>
  safeStorage.isEncryptionAvailable() &&
  (process.platform !== 'linux' || safeStorage.getSelectedStorageBackend() !== 'basic_text');

export function keyOf({ sealedKey }: ModelSetting): string | undefined {
  return sealedKey && hasKeyring() ? safeStorage.decryptString(Buffer.from(sealedKey, 'base64')) : unsealed;
}

/** A key is typed again with every change, so that one meant for one server never goes to another. */
export function setModel(desk: Desk, typed: Request<'setModel'>): void {
  if (typed && !typed.baseUrl && !typed.key)
    throw new DispatchError('input', "Give Groq's key, or another server's address.");
  const sealedKey = typed?.key && hasKeyring() ? safeStorage.encryptString(typed.key).toString('base64') : undefined;
  const setting =
    typed &&
    checked(
      { model: typed.model || undefined, baseUrl: typed.baseUrl || undefined, needsKey: typed.key !== '', sealedKey },
      ModelSetting,
      'The model cannot be set up',
    );
  unsealed = typed?.key;
  if (setting) modelSettings(desk).set('model', setting);
  else modelSettings(desk).remove('model');
}

export function modelStatus(desk: Desk): ModelStatus {
  const [access, setting] = [desk.model(), modelSettings(desk).get('model')];
  return {
    inUse: access ? describeAccess(access) : null,
    fromEnvironment: accessFromEnvironment(process.env) !== undefined,
    baseUrl: setting?.baseUrl ?? '',
    model: setting?.model ?? '',
    keyIsKept: hasKeyring(),
  };
}
