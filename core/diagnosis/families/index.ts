import type { Family } from '../hypothesis';
import { sayingIfOver } from '../recovery';
import { accessTokens } from './access-tokens';
import { addressPool } from './address-pool';
import { amfSelection } from './amf-selection';
import { capacity } from './capacity';
import { clusterWorkload } from './cluster-workload';
import { concentrated } from './concentrated';
import { crash } from './crash';
import { cutOffNf } from './cut-off-nf';
import { database } from './database';
import { foreignPlmn } from './foreign-plmn';
import { lapsedTogether } from './lapsed-together';
import { lostAssociation } from './lost-association';
import { lostN2 } from './lost-n2';
import { lostPing } from './lost-ping';
import { misbehavingUe } from './misbehaving-ue';
import { misdirected } from './misdirected';
import { missingNf } from './missing-nf';
import { nameResolution } from './name-resolution';
import { networkPolicy } from './network-policy';
import { ngSetup } from './ng-setup';
import { noData } from './no-data';
import { unansweredPaging } from './paging';
import { realTime } from './real-time';
import { registrationError } from './registration-error';
import { registrationSlice } from './registration-slice';
import { restartedPeer } from './restarted-peer';
import { securityAlgorithms } from './security-algorithms';
import { sessionSubscription } from './session-subscription';
import { silentPeer } from './silent-peer';
import { sliceSelection } from './slice-selection';
import { slowHop } from './slow-hop';
import { startUp } from './start-up';
import { subscriberKeys } from './subscriber-keys';
import { subscriberRecord } from './subscriber-record';
import { suciKeys } from './suci-keys';
import { tls } from './tls';
import { unexplainedError } from './unexplained-error';
import { userPlane } from './user-plane';
import { wrongAddress } from './wrong-address';
import { wrongSource } from './wrong-source';

/** Their order decides nothing. */
export const FAMILIES: readonly Family[] = [
  clusterWorkload,
  networkPolicy,
  database,
  addressPool,
  startUp,
  crash,
  foreignPlmn,
  sayingIfOver(lostAssociation),
  lostN2,
  lostPing,
  wrongAddress,
  wrongSource,
  misdirected,
  cutOffNf,
  silentPeer,
  sayingIfOver(nameResolution),
  tls,
  accessTokens,
  sliceSelection,
  missingNf,
  lapsedTogether,
  registrationError,
  restartedPeer,
  subscriberRecord,
  sayingIfOver(subscriberKeys),
  suciKeys,
  sessionSubscription,
  registrationSlice,
  amfSelection,
  sayingIfOver(ngSetup),
  sayingIfOver(securityAlgorithms),
  capacity,
  realTime,
  userPlane,
  noData,
  misbehavingUe,
  unansweredPaging,
  slowHop,
  concentrated,
  unexplainedError,
];
