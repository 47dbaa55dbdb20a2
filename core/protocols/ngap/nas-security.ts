// Reads the NAS in NGAP messages with the keys at hand. Nothing is deciphered until its code has verified.
import { u8 } from '../../capture/bytes';
import { type Origin, originOf } from '../../capture/packet';
import { checkKeys } from '../../keys/key-check';
import type { Keyring } from '../../keys/keyring';
import { isConcealed } from '../identities';
import type { Encoded } from '../messages';
import { MM } from '../nas/names';
import type { Ciphering, NasMessage } from '../nas/nas';
import { KeyFinder, USUAL_ABBA } from '../nas/security/authentication';
import { DOWNLINK, PROTECTED, type SecurityContext, UPLINK } from '../nas/security/context';
import { abbaOf, elementOf, findElement, IEI, shownTmsi } from '../nas/security/parameters';
import type { NasCover, Secrecy } from '../secrecy';
import { supiBehind } from '../sucis';
import { Holders, type Link } from './holders';
import { type NgapPdu, readNasPdu } from './ngap';
import { NGAP, sentByAmf } from './procedures';

const MOBILITY = 0x7e;
/** TS 24.501, clause 9.3.1. */
const HEADER_TYPE = { plain: 0, integrity: 1, command: 3 } as const;
const CAUSE = { mac: 20, synch: 21 } as const;
const SIZE = { block: 16, auts: 14, shortestProtected: PROTECTED.size + 3 } as const;

export class NasSecurity {
  /** Why the latest message that stayed hidden did. */
  cover: NasCover = 'midway';
  private readonly holders = new Holders();
  private readonly finder: KeyFinder;
  private scratch = Buffer.allocUnsafeSlow(4096);
  /** The NGAP message that is being read, and its copy in which NAS is deciphered. */
  private message: Encoded = { bytes: this.scratch, start: 0, end: 0 };
  private copy: Encoded | undefined;

  constructor(
    private readonly keys: Keyring,
    private readonly secrecy: Secrecy,
  ) {
    this.finder = new KeyFinder(keys);
  }

  /** Reads the NAS-PDUs into the message. Gives the message with its NAS in clear, if any was deciphered. */
  read(pdu: NgapPdu, message: Encoded, association: number, ciphering: Ciphering, origin: Origin): Encoded | undefined {
    const link = this.holders.linkOf(association, pdu);
    if (pdu.nasPdus.length === 0) return undefined;
    if (link && pdu.tmsi !== undefined && !link.holder.context) this.holders.present(link, pdu.tmsi);
    const isDownlink = sentByAmf(pdu.procedureCode, pdu.kind) || pdu.procedureCode === NGAP.nasNonDelivery;
    this.message = message;
    this.copy = undefined;
    for (const nas of pdu.nasPdus) {
      const before = pdu.nas.length;
      const clear = link && ciphering !== 'null' ? this.open(link, nas, isDownlink ? DOWNLINK : UPLINK) : undefined;
      readNasPdu(pdu, clear ?? nas, clear ? 'null' : ciphering);
      const outer = pdu.nas[before];
      if (link && outer) this.follow(link, outer, clear ?? nas, isDownlink, origin);
    }
    if (!link) return undefined;
    this.cover = link.holder.cover;
    this.tell(link, pdu);
    pdu.deciphered = this.copy !== undefined;
    if (pdu.deciphered) this.secrecy.nasMessages++;
    return this.copy;
  }

  ended(association: number): void {
    this.holders.ended(association);
  }

  private open(link: Link, nas: Encoded, direction: number): Encoded | undefined {
    const headerType = headerTypeOf(nas);
    if (headerType === HEADER_TYPE.plain || headerType === HEADER_TYPE.command) return undefined;
    const isWhole = headerType !== HEADER_TYPE.integrity;
    const plain = nas.start + PROTECTED.size;
    const tmsi = isWhole || link.holder.context ? undefined : shownTmsi(nas.bytes, plain, nas.end);
    if (tmsi !== undefined) this.holders.present(link, tmsi);
    const context =
      link.contextOf(nas, direction) ?? (isWhole ? link.holder.guess(nas, direction, this.finder) : undefined);
    if (!context || context.algorithms.ciphering === 0) return undefined;
    if (isWhole) return this.deciphered(context, nas, plain, nas.end);
    // TS 24.501, clause 4.4.6: of a UE's first message, only the container is ciphered.
    const container = findElement(nas.bytes, plain, nas.end, IEI.container);
    return container && this.deciphered(context, nas, container.start, container.at);
  }

  /** The NAS-PDU, with the part from `from` up to `to` in clear. */
  private deciphered(context: SecurityContext, nas: Encoded, from: number, to: number): Encoded | undefined {
    const { bytes, start, end } = this.message;
    // PER cuts one of over 16 kB into fragments, and then it has no place in the message.
    if (nas.bytes !== bytes) return undefined;
    if (!this.copy) {
      if (this.scratch.length < end - start) this.scratch = Buffer.allocUnsafeSlow(end - start);
      this.copy = { bytes: this.scratch, start: 0, end: bytes.copy(this.scratch, 0, start, end) };
    }
    context.decipher(this.scratch, from - start, to - start);
    return { bytes: this.scratch, start: nas.start - start, end: nas.end - start };
  }

  private follow(link: Link, message: NasMessage, nas: Encoded, isDownlink: boolean, origin: Origin): void {
    const { subscriber, tmsi } = message.identity ?? {};
    if (subscriber) this.name(link, subscriber);
    if (tmsi !== undefined && isDownlink) this.holders.assign(tmsi, link.holder);
    else if (tmsi !== undefined && !link.holder.context) this.holders.present(link, tmsi);
    const { bytes, end } = nas;
    const start = nas.start + (headerTypeOf(nas) === HEADER_TYPE.plain ? 0 : PROTECTED.size);
    const { holder } = link;
    switch (message.type) {
      case MM.authenticationRequest: {
        const rand = elementOf(bytes, start, end, IEI.rand, SIZE.block);
        const autn = elementOf(bytes, start, end, IEI.autn, SIZE.block);
        holder.authenticate({
          origin: originOf(origin),
          abba: abbaOf(bytes, start, end),
          rand,
          autn,
          resStar: undefined,
          likely: link.suggested[0]?.supi,
        });
        return;
      }
      case MM.authenticationResponse:
        if (!this.keys.expectsAnchors) return;
        holder.authentication ??= { origin: originOf(origin), abba: USUAL_ABBA };
        holder.authentication.resStar = elementOf(bytes, start, end, IEI.resStar, SIZE.block);
        return;
      case MM.authenticationFailure:
        this.check(link, message.cause, elementOf(bytes, start, end, IEI.auts, SIZE.auts), origin);
        return;
      case MM.securityModeCommand:
        this.command(link, message, nas);
    }
  }

  private name(link: Link, subscriber: string): void {
    const supi = isConcealed(subscriber) ? supiBehind(subscriber, this.keys, this.secrecy) : subscriber;
    link.holder.supi = supi ?? link.holder.supi;
    if (supi === subscriber) link.told = supi;
  }

  private command(link: Link, { ciphering = 0, integrity = 0 }: NasMessage, nas: Encoded): void {
    if (headerTypeOf(nas) !== HEADER_TYPE.command) return;
    const { holder, tmsi } = link;
    // What null ciphering covers needs no key, unless it has to be told from what a real one did before.
    if (ciphering === 0 && !holder.context) return;
    if (!holder.command(nas, { ciphering, integrity }, this.finder)) return;
    if (tmsi !== undefined) this.holders.assign(tmsi, holder);
    link.tmsi = undefined;
  }

  private check({ holder }: Link, cause: number | undefined, auts: Buffer | undefined, refusal: Origin): void {
    const { supi, authentication } = holder;
    if (!supi || !authentication?.rand || !authentication.autn) return;
    if (cause !== CAUSE.mac && !(cause === CAUSE.synch && auts)) return;
    const result = checkKeys(this.keys, supi, authentication.rand, authentication.autn, auts);
    if (result)
      this.secrecy.checks.push({ supi, result, challenge: authentication.origin, refusal: originOf(refusal) });
  }

  private tell(link: Link, pdu: NgapPdu): void {
    if (link.holder.supi === link.told) return;
    pdu.supi = link.told = link.holder.supi;
  }
}

function headerTypeOf({ bytes, start, end }: Encoded): number {
  const isProtected = end - start >= SIZE.shortestProtected && u8(bytes, start) === MOBILITY;
  return isProtected ? u8(bytes, start + PROTECTED.headerType) & 15 : HEADER_TYPE.plain;
}
