import { is } from '../observation';
import type { Rule } from './surroundings';

/** A start script's `ip tuntap add` says this of a device that exists: it sets IFF_TUN_EXCL. The daemon then opens that one. */
export const deviceWasThere: Rule = ({ what, log, end }, around) =>
  is(what, 'device-failed') &&
  what.device === '/dev/net/tun' &&
  what.errno === 'EBUSY' &&
  around.of('ready').some((ready) => ready.log === log && ready.end >= end) &&
  'the device was there already, and the program started';
