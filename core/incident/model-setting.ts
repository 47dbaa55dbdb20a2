import * as z from 'zod';
import { accessFromEnvironment, DEFAULT_MODEL, type ModelAccess } from '../connectors/model';
import { Settings } from '../store/settings';
import type { Store } from '../store/store';

/** As set up in the window. The key is sealed by the system's keyring, so only the window can use it. */
export const ModelSetting = z.object({
  model: z.string().min(1).default(DEFAULT_MODEL),
  baseUrl: z.url({ protocol: /^https?$/, error: 'expected an address such as http://127.0.0.1:8080/v1' }).optional(),
  needsKey: z.boolean(),
  sealedKey: z.string().optional(),
});
export type ModelSetting = z.output<typeof ModelSetting>;

export const modelSettings = ({ store }: { store: Store }): Settings<ModelSetting> =>
  new Settings(store, 'connector', ModelSetting);

/** The environment outranks Settings. */
export function modelAccess(
  desk: { store: Store },
  keyOf?: (setting: ModelSetting) => string | undefined,
): ModelAccess | undefined {
  const setting = modelSettings(desk).get('model');
  const key = setting?.needsKey ? keyOf?.(setting) : undefined;
  return (
    accessFromEnvironment(process.env) ??
    (setting && (key || !setting.needsKey) ? { model: setting.model, baseUrl: setting.baseUrl, key } : undefined)
  );
}
