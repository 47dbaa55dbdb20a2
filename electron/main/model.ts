import { accessFromEnvironment } from '../../core/connectors/model';
import { checked } from '../../core/documents';
import { DispatchError } from '../../core/errors';
import type { Desk } from '../../core/incident/desk';
import { describeAccess, ModelSetting, modelSettings } from '../../core/incident/model/consultation';
import type { ModelStatus, Request } from '../contract';
import { hasKeyring, seal, unseal } from './secrets';

export const keyOf = ({ sealedKey }: ModelSetting): string | undefined => unseal('model', sealedKey);

/** A key is typed again with every change, so that one meant for one server never goes to another. */
export function setModel(desk: Desk, typed: Request<'setModel'>): void {
  if (typed && !typed.baseUrl && !typed.key)
    throw new DispatchError('input', "Give Groq's key, or another server's address.");
  const setting =
    typed &&
    checked(
      { model: typed.model || undefined, baseUrl: typed.baseUrl || undefined, needsKey: typed.key !== '' },
      ModelSetting,
      'The model cannot be set up',
    );
  const sealedKey = seal('model', typed?.key);
  if (setting) modelSettings(desk).set('model', { ...setting, sealedKey });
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
