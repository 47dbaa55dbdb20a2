import { describe, expect, it } from 'vitest';
import { hex } from '../../e2e/support/packets';
import { Hpack } from './http/hpack';
import { subscriberKey } from './identities';
import { Malformed } from './malformed';
import { decodeNas } from './nas/nas';
import { decodeNgap } from './ngap/ngap';
import { decodePfcp } from './pfcp/pfcp';

const whole = (decode, text, ...rest) => decode(hex(text), 0, hex(text).length, ...rest);

describe('HPACK, on the examples of RFC 7541, appendix C.4', () => {
  const FIRST = '8286 8441 8cf1 e3c2 e5f2 3a6b a0ab 90f4 ff';
  const SECOND = '8286 84be 5886 a8eb 1064 9cbf';

  it('follows the dynamic table from one block to the next', () => {
    const hpack = new Hpack(undefined, () => undefined);
    whole(hpack.decode.bind(hpack), FIRST);
    expect(whole(hpack.decode.bind(hpack), SECOND)).toMatchObject({
      method: 'GET',
      path: '/',
      all: expect.arrayContaining([[':authority', 'www.example.com']]),
      partial: false,
    });
  });

  it('leaves out what refers to a block that it did not see', () => {
    const hpack = new Hpack(undefined, () => undefined);
    const headers = whole(hpack.decode.bind(hpack), SECOND);
    expect(headers).toMatchObject({ method: 'GET', partial: true });
    expect(headers.all.map(([name]) => name)).not.toContain(':authority');
    expect(headers.all).toContainEqual(['cache-control', 'no-cache']);
  });

  it('refuses a string longer than its block', () => {
    const hpack = new Hpack();
    expect(() => whole(hpack.decode.bind(hpack), '04 7f ff ff ff 07 41')).toThrow(Malformed);
  });
});

describe('NAS', () => {
  const nas = (text) => {
    const carrier = { nas: [] };
    whole(decodeNas, text, 'unknown', carrier);
    return carrier.nas;
  };

  it('reads a null-scheme SUCI as a SUPI', () => {
    expect(nas('7e0041 79 000d 01 00f110 f0ff 00 00 1032547698')[0].identity).toEqual({
      subscriber: 'imsi-001010123456789',
      homePlmn: '001/01',
    });
  });

  it('reads a 5GSM reject inside a DL NAS transport', () => {
    expect(nas('7e0068 01 0005 2e0501c326 1205')).toMatchObject([
      { type: 0x68, sessionId: 5 },
      { type: 0xc3, cause: 38, sessionId: 5 },
    ]);
  });

  it('refuses an identity longer than its message', () => {
    expect(() => nas('7e0041 79 ffff 01')).toThrow(Malformed);
  });

  it('stops at containers nested past the limit', () => {
    const nested = (depth) =>
      depth === 0
        ? '7e0043'
        : `7e005e 71 ${(hex(nested(depth - 1)).length + 0x10000).toString(16).slice(1)} ${nested(depth - 1)}`;
    expect(nas(nested(12))).toHaveLength(9);
  });
});

describe('PFCP', () => {
  it('reads a rejected establishment', () => {
    expect(whole(decodePfcp, '21 33 0011 0000000000000007 00002a 00 0013 0001 48')).toMatchObject({
      type: 51,
      sequence: 42,
      seid: '0x7',
      cause: 72,
      isRequest: false,
      damaged: false,
    });
  });

  it('marks an element longer than its message', () => {
    expect(whole(decodePfcp, '20 01 000c 000001 00 0060 ffff 00000000')).toMatchObject({
      type: 1,
      damaged: true,
      recovery: undefined,
    });
  });
});

describe('NGAP', () => {
  it('reads the cause of an NGSetupFailure', () => {
    expect(whole(decodeNgap, '40 15 00 08 000001 000f 40 01 88')).toMatchObject({
      procedureCode: 21,
      kind: 'unsuccessful',
      cause: { group: 'misc', name: 'unknown-PLMN-or-SNPN' },
    });
  });

  it('marks a message whose length is impossible', () => {
    expect(whole(decodeNgap, '40 15 00 7f 000001 000f').damaged).toBe(true);
  });
});

it('joins a SUCI however its routing indicator is padded', () => {
  expect(subscriberKey('suci-0-001-01-0000-1-1-AB12')).toBe(subscriberKey('suci-0-001-01-0-1-01-ab12'));
});
