import type { Action } from '../action';
import { observeOnly } from './observe-only';
import { rerunCapture } from './rerun-capture';
import { reseedSubscriber } from './reseed-subscriber';
import { restartNf } from './restart-nf';
import { restoreConfig } from './restore-config';
import { revertConfig } from './revert-config';
import { setConfig } from './set-config';

/** The closed vocabulary: all that an investigator, a runbook or an analyst can choose from. */
export const VOCABULARY: ReadonlyMap<string, Action<unknown>> = new Map<string, Action<unknown>>([
  ['restart_nf', restartNf],
  ['revert_config', revertConfig],
  ['set_config', setConfig],
  ['reseed_subscriber', reseedSubscriber],
  ['rerun_capture', rerunCapture],
  ['observe_only', observeOnly],
]);

/** With those that only a rollback proposes. */
export const ALL_ACTIONS: ReadonlyMap<string, Action<unknown>> = new Map<string, Action<unknown>>([
  ...VOCABULARY,
  ['restore_config', restoreConfig],
]);
