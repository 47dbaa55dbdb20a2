import { readdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { copied, free5gcCase, judged, OPEN5GS, written } from '../../../e2e/support/configuration';
import { amfLine, imsiOf, suciOf } from '../../../e2e/support/logs';
import { scratch } from '../../../e2e/support/scratch';
import { readConfiguration } from '../../configuration/reading';
import { descendants } from '../../configuration/syntax/tree';

const textOf = (name) => readFileSync(join(OPEN5GS, name), 'utf8');
const WRONG_TAC = { 'gnb.yaml': ['tac: 7', 'tac: 8'] };
const AT_THE_TAC = { file: 'gnb.yaml', key: 'tac', found: '8', wanted: '7' };

describe('configuration alone', () => {
  it('finds no mismatch in a network of several vendors', async () => {
    const { notes } = await judged(join(OPEN5GS, '../mixed'));
    expect(notes).toEqual([expect.stringMatching(/^5 configuration files were read. No mismatch/)]);
  });

  it('raises nothing for oddities that may work, and is never healthy', async () => {
    const { verdict, notes } = await judged(OPEN5GS);
    expect(verdict).toBe('inconclusive');
    expect(notes.filter((note) => note.startsWith('Worth a look'))).toHaveLength(2);
  });

  it.each([
    [{ 'ue.yaml': ['"internet"', '"web"'] }, { file: 'ue.yaml', key: 'sessions[0].apn', wanted: 'internet' }],
    [
      { 'amf.yaml': [/ +sd: 0000a1\n/, ''] },
      { key: 'amf.plmn_support[0].s_nssai[1].sd', found: null, wanted: '0000a1' },
    ],
    [
      { 'subscribers.json': ['"internet"', '"internett"'] },
      { key: 'slice[0].session[0].name', imsi: '999700000006401' },
    ],
    [{ 'ue.yaml': ['opType: "OPC"', 'opType: "OP"'] }, { file: 'ue.yaml', key: 'opType', wanted: 'OPC' }],
    [
      { 'amf.yaml': ['plmn_support:', 'plmn_suport:'] },
      { key: 'amf.plmn_suport', wanted: 'plmn_support', edit: 'rename' },
    ],
    [
      { 'smf.yaml': ['  mtu: 1400', '\tmtu: 1400'] },
      { file: 'smf.yaml', line: textOf('smf.yaml').split('  mtu')[0].split('\n').length },
    ],
    [
      { 'smf.yaml': [/10\.45/g, '10.54'] },
      { key: 'smf.session[0].subnet', also: { 'smf.session[0].gateway': '10.45.0.1' } },
    ],
  ])('finds %j', async (edits, setting) => {
    expect((await judged(copied(OPEN5GS, edits))).cause.setting).toMatchObject(setting);
  });

  it.each([
    ['tac: 7', 'tac: "7'],
    ['tac: 7', "tac: '7"],
    ['mnc: "70"', 'mnc: "70'],
    ['mnc: "70"', 'mnc: \'70"'],
  ])('names the line where %s became %s', async (from, to) => {
    const { cause } = await judged(copied(OPEN5GS, { 'gnb.yaml': [from, to] }));
    expect(cause.setting).toMatchObject({ file: 'gnb.yaml', found: to });
  });

  it('takes two spellings of a database for one', async () => {
    const [udr, pcf] = ['localhost', '127.0.0.1:27017'].map((host) => `db_uri: mongodb://${host}/open5gs\n`);
    const own = (nf, host) => `${nf}:\n  sbi:\n    server:\n      - address: 127.0.0.${host}\n`;
    const { notes } = await judged(written({ 'udr.yaml': udr + own('udr', 20), 'pcf.yaml': pcf + own('pcf', 13) }));
    expect(notes).toEqual([expect.stringMatching(/^2 configuration files were read. No mismatch/)]);
  });

  it('offers no other DNN for one that is served on another slice', async () => {
    const site = copied(OPEN5GS, { 'ue.yaml': ['"internet"', '"iot"'], 'smf.yaml': [/internet\n$/, 'iot\n'] });
    for (const name of readdirSync(site)) if (/^(subscribers|ue-)/.test(name)) rmSync(join(site, name));
    const { cause } = await judged(site);
    expect(cause.summary).toContain('on SST 1. That DNN is configured on SST 2 SD 0000a1');
    expect(cause.setting).toMatchObject({ file: 'ue.yaml', wanted: null });
  });

  it('makes one change of a slice that a UE has wrong in several places', async () => {
    const { evidence, cause } = await judged(copied(OPEN5GS, { 'ue.yaml': [/sst: 1/g, 'sst: 5'] }));
    expect(evidence).toHaveLength(1);
    expect(cause.setting.also).toEqual({ 'configured-nssai[0].sst': '1', 'default-nssai[0].sst': '1' });
  });

  /** The values that another file has too. With only two ends and nothing else to tell, either may be named. */
  const COMPARED =
    /(tai|plmn_support|Tai|plmnSupport).*(mcc|mnc|tac|sst|sd)$|^(mcc|mnc|tac)$|^sessions.*(apn|sst|sd)$|(\.dnn(\[\d\])?|\.client\.(scp|nrf|upf).*|nrfUri|^amfConfigs.*|ngap\.server.*|ngapIpList.*|pfcp\.client.*)$|^smf\.(info.*(sst|sd)|session.*subnet)$/;
  const CHANGES = [
    [/^10\.\d+(?=.*\/\d+$)/, () => '10.99'],
    [/(?<=\d+\.\d+\.\d+\.)\d+/, (by) => `${200 + by}`],
    [/\d$/, (by, digit) => `${((Number(digit) + by) % 6) + 3 === Number(digit) ? 9 : ((Number(digit) + by) % 6) + 3}`],
    [/$/, (by) => `${by}`],
  ];

  it.each([OPEN5GS, join(free5gcCase('healthy-two-slices'), 'config')])(
    'finds one changed value at its key',
    async (site) => {
      const { files } = readConfiguration(readdirSync(site).map((name) => ({ name, path: join(site, name) })));
      const values = files
        .flatMap(({ roots }) => roots.flatMap(descendants))
        .filter(
          ({ kind, key, file }) => kind === 'scalar' && COMPARED.test(key) && !/^(ausf|nssf)cfg.*/.test(file.name),
        );
      const property = fc.asyncProperty(
        fc.constantFrom(...values),
        fc.integer({ min: 1, max: 5 }),
        async ({ file, start, end, key, value }, by) => {
          const [pattern, change] = CHANGES.find(([each]) => each.test(value));
          const wrong = file.text.slice(start, end).replace(
            value,
            value.replace(pattern, (old) => change(by, old)),
          );
          const { cause } = await judged(
            written({ [file.name]: file.text.slice(0, start) + wrong + file.text.slice(end) }, copied(site)),
          );
          const openEnds = cause.rivals.filter(({ evidence }) => evidence.length === 0).map(({ summary }) => summary);
          expect([`(${cause.setting.key} in ${cause.setting.file})`, ...openEnds].join()).toContain(
            `(${key} in ${file.name})`,
          );
        },
      );
      await fc.assert(property, { seed: 16, numRuns: 40, endOnFailure: true });
    },
  );
});

describe('files beside the real ones', () => {
  const broken = textOf('amf.yaml').replace('tac: 7', 'tac: 9');
  const stock = broken.replace(/10\.69\.0\./g, '127.0.0.');

  it.each([
    ['amf.yaml.bak', broken],
    ['amf.yaml~', 'amf:\n  sbi:\n\tserver: x\n'],
    ['amf-old.yaml', broken],
    ['amf (2).yaml', broken],
    ['amf-lab2.yaml', broken],
    ['backup/amf.yaml', broken],
    ['open5gs-amf.yaml', stock],
    ['amf.yaml.in', broken.replace('/opt', '@prefix@')],
    ['chart/amf-map.yaml', 'amf:\n  sbi:\n    {{- toYaml .Values.sbi }}\n  x: [\n'],
    ['custom-ue.yaml', textOf('ue.yaml').replace('99970', '28601').replace('"999"', '"286"').replace('"70"', '"93"')],
    ['free5gc-ue.yaml', textOf('ue.yaml').replace('99970', '20893').replace('"999"', '"208"').replace('"70"', '"93"')],
  ])('%s raises nothing, and hides nothing', async (name, text) => {
    expect((await judged(written({ [name]: text }, copied(OPEN5GS)))).verdict).toBe('inconclusive');
    expect((await judged(written({ [name]: text }, copied(OPEN5GS, WRONG_TAC)))).cause.comparison).toContainEqual(
      expect.objectContaining({ value: 'TAC 8' }),
    );
  });
});

describe('a folder from each host', () => {
  const stockOf = (name) => textOf(name).replace(/\b(10\.(69|72)|192\.168)\.\d+\./g, '127.0.0.');
  const hosts = (core, upf, edits = {}) => {
    const site = scratch();
    written({ 'upf.yaml': stockOf('upf.yaml') }, copied(OPEN5GS, edits, join(site, core)));
    const idle = ['amf.yaml', 'smf.yaml'].map((name) => [name, stockOf(name).replace('10.45.', '10.99.')]);
    written({ ...Object.fromEntries(idle), 'upf.yaml': textOf('upf.yaml') }, join(site, upf));
    return site;
  };

  it.each([
    ['core', 'upf'],
    ['vm2', 'vm1'],
  ])('%s and %s are one network, and no two versions', async (core, upf) => {
    const { verdict, notes } = await judged(hosts(core, upf));
    expect(verdict).toBe('inconclusive');
    expect(notes.join()).not.toMatch(/Changed since|an earlier version of/);
    const { cause } = await judged(hosts(core, upf, { 'smf.yaml': ['subnet: 10.45', 'subnet: 10.54'] }));
    expect(cause.setting).toMatchObject({ file: expect.stringContaining(`${core}/smf.yaml`), wanted: '10.45.0.0/16' });
  });

  it("raises nothing where only the UPF's host has its file, and a phone's host has a gNB's that is not run", async () => {
    const site = hosts('core', 'upf');
    for (const name of ['upf.yaml', 'gnb.yaml']) rmSync(join(site, 'core', name));
    const unused = textOf('gnb.yaml').replace('tac: 7', 'tac: 1');
    written({ 'gnb/gnb.yaml': textOf('gnb.yaml'), 'ue/gnb.yaml': unused }, site);
    expect((await judged(site)).verdict).toBe('inconclusive');
  });
});

it('raises a mismatch that a guessed file shares with one that is surely in use', async () => {
  const other = textOf('gnb.yaml')
    .replace(/^(\w+Ip: [\d.]+)\d/gm, '$19')
    .replace(/(nci: .*)10/, '$190');
  const amf = textOf('amf.yaml').replace('tac: 7', 'tac: 9');
  const site = written({ 'amf.yaml': amf, 'band41.yaml': other, 'band78.yaml': other, 'gnb.yaml': textOf('gnb.yaml') });
  expect((await judged(site)).cause.setting).toMatchObject({ file: 'amf.yaml', key: 'amf.tai[0].tac' });
});

describe('two versions of a folder', () => {
  const AMF_CHANGED = { 'amf.yaml': ['tac: 7', 'tac: 9'], 'smf.yaml': ['mtu: 1400', 'mtu: 1380'] };

  it.each([
    ['before', 'after'],
    ['z', 'a'],
  ])('blames the end that changed from %s to %s, and lists every change', async (first, second) => {
    const then = copied(OPEN5GS, {}, join(scratch(), first));
    const { cause, notes } = await judged(then, copied(OPEN5GS, AMF_CHANGED, join(then, '..', second)));
    expect(cause.setting).toMatchObject({ file: `${second}/amf.yaml`, key: 'amf.tai[0].tac', wanted: '7' });
    expect(notes).toContainEqual(expect.stringMatching(/smf\.mtu .* from 1400 to 1380/));
  });

  it('never puts back a key, which it may not show', async () => {
    const then = copied(OPEN5GS, {}, join(scratch(), 'old'));
    const { cause } = await judged(
      then,
      copied(OPEN5GS, { 'ue.yaml': [/^key: "../m, 'key: "00'] }, join(then, '../new')),
    );
    expect(cause).toMatchObject({
      nf: 'ue',
      setting: { file: 'new/ue.yaml', key: 'key', found: 'WITHHELD', wanted: null },
    });
  });

  it('raises nothing where the later one mends the earlier', async () => {
    const then = copied(OPEN5GS, WRONG_TAC, join(scratch(), 'a'));
    for (const name of readdirSync(then)) utimesSync(join(then, name), 1e9, 1e9);
    expect((await judged(then, copied(OPEN5GS, {}, join(then, '../b')))).verdict).toBe('inconclusive');
  });

  it('takes from the earlier one a value that nothing else tells', async () => {
    const site = copied(free5gcCase('address-pool-exhausted'));
    copied(join(site, 'config'), { 'smfcfg.yaml': ['10.60.0.0/30', '10.60.0.0/16'] }, join(site, 'config.old'));
    expect((await judged(site)).cause.setting).toMatchObject({ file: 'config/smfcfg.yaml', wanted: '10.60.0.0/16' });
  });
});

it("adds a slice to the AMF's only one, where a log shows that another phone works", async () => {
  const log = [
    amfLine(0, 'INFO', `[${imsiOf(1)}] Registration complete`),
    amfLine(5, 'ERROR', 'Cannot find Requested NSSAI [1]'),
    amfLine(5, 'ERROR', '    S_NSSAI[SST:2 SD:0xffffff]'),
    amfLine(5, 'WARNING', `[${suciOf(2)}] Registration reject [62]`),
  ];
  const { cause } = await judged(
    written({ 'amf.yaml': textOf('amf.yaml').replace(/ +- sst: 2\n.*\n/, ''), 'amf.log': log.join('') }),
  );
  expect(cause.setting).toMatchObject({ key: 'amf.plmn_support[0].s_nssai[1]', found: null });
});

it.each([
  ['99:Cannot assign requested address', { key: 'amf.ngap.server[0].address', found: '10.69.0.20', wanted: null }],
  ['98:Address already in use', null],
])('gives the line of an address that cannot be bound only if it is wrong: %s', async (errno, setting) => {
  const log = amfLine(0, 'ERROR', `socket bind(2) [10.69.0.20]:38412 failed (${errno})`);
  const { cause } = await judged(written({ 'amf.yaml': textOf('amf.yaml'), 'amf.log': log }));
  expect(cause).toMatchObject({ nf: 'amf', confidence: 'high', setting });
});

describe('beside captures', () => {
  it('only notes a mismatch while the network works', async () => {
    const site = copied(free5gcCase('healthy-two-slices'), { 'config/amfcfg.yaml': ['tac: 000001', 'tac: 000002'] });
    const { verdict, notes } = await judged(site);
    expect(verdict).toBe('healthy');
    expect(notes).toContainEqual(expect.stringContaining('configuration.supportTaiList[0].tac in config/amfcfg.yaml'));
  });

  it.each([
    ['ausf-killed', { 'config/gnb.yaml': ['tac: 1', 'tac: 2'] }],
    ['smf-frozen', { 'config/ue-2.yaml': ["'internet'", "'web'"] }],
    ['nrf-killed', { 'config/ausfcfg.yaml': [':8000\n  nrfCert', ':8001\n  nrfCert'] }],
    ['n4-blocked', { 'config/upf.yaml': ['10.60.0.0/15', '10.70.0.0/15'] }],
  ])('leaves the cause of %s alone, for a mismatch that does not explain it', async (name, edits) => {
    const [{ cause: plain }, { cause }] = [
      await judged(copied(free5gcCase(name))),
      await judged(copied(free5gcCase(name), edits)),
    ];
    expect(cause).toMatchObject({ nf: plain.nf, category: plain.category, remedy: plain.remedy, setting: null });
  });

  it.each([
    ['gnb-tac-mismatch', { 'config/gnb2.yaml': ['tac: 7', 'tac: 1'] }, 'gnb'],
    [
      'gnb-tac-mismatch',
      { 'config/amfcfg.yaml': ['tac: 000001', 'tac: 000001\n    - {plmnId: {mcc: 999, mnc: 70}, tac: 000007}'] },
      'amf',
    ],
    ['smf-register-address-wrong', { 'config/smfcfg.yaml': ['127.0.0.2', '10.100.200.18'] }, 'smf'],
    ['udr-tls-mismatch', { 'config/udrcfg.yaml': ['https://', 'http://'] }, 'udr'],
    ['smf-upf-address-wrong', { 'config/smfcfg.yaml': [/10\.100\.200\.16/g, '10.100.200.19'] }, 'smf'],
  ])('proposes a restart in %s, once the file is mended and not loaded', async (name, edits, nf) => {
    const { cause } = await judged(copied(free5gcCase(name), edits));
    expect(cause).toMatchObject({ category: 'edit-not-loaded', remedy: { kind: 'restart', nf }, setting: null });
  });

  it.each([
    ['gnb2.yaml', { file: 'gnb2.yaml', key: 'tac', wanted: '1' }],
    ['amfcfg.yaml', null],
  ])('takes the other end from the packets, with only %s', async (name, setting) => {
    const recorded = free5gcCase('gnb-tac-mismatch');
    const site = written({
      [name]: readFileSync(join(recorded, 'config', name)),
      'all.gz': readFileSync(join(recorded, 'all.pcapng.gz')),
    });
    expect((await judged(site)).cause).toMatchObject({
      nf: 'gnb',
      setting,
      comparison: [{ value: 'TAC 7', odd: true }, { value: 'TAC 1' }],
    });
  });

  it('tells apart two gNBs that have one address', async () => {
    const site = copied(free5gcCase('gnb-tac-mismatch'), { 'config/gnb.yaml': [/200\.30/g, '200.31'] });
    expect((await judged(site)).cause.setting).toMatchObject({ file: 'config/gnb2.yaml', key: 'tac' });
  });

  it("proposes no change to a healthy gNB's file, where the refused one's is missing", async () => {
    const site = copied(free5gcCase('gnb-tac-mismatch'), { 'config/gnb.yaml': ['tac: 1', 'tac: 3'] });
    rmSync(join(site, 'config/gnb2.yaml'));
    expect((await judged(site)).cause).toMatchObject({ setting: null, remedy: { kind: 'manual' } });
  });

  it('does not restart a dead NF into a file that does not parse', async () => {
    const { cause } = await judged(
      copied(free5gcCase('ausf-killed'), { 'config/ausfcfg.yaml': ['  nrfUri', '\tnrfUri'] }),
    );
    expect(cause).toMatchObject({ nf: 'ausf', category: 'invalid-config', setting: { file: 'config/ausfcfg.yaml' } });
    expect(cause.remedy.kind).not.toBe('restart');
  });
});

describe('files as people save them', () => {
  const ways = {
    'CRLF and a byte-order mark': (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`,
    'UTF-16': (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
    'lone returns': (text) => text.replaceAll('\n', '\r'),
    'no final newline': (text) => text.trimEnd(),
    'blanks at the ends of lines': (text) => text.replaceAll('\n', '  \n'),
    'a comment in Latin-1': (text) => (text.startsWith('{') ? text : Buffer.from(`${text}# réseau\n`, 'latin1')),
  };

  it.each(Object.entries(ways))('%s', async (_, save) => {
    const site = copied(OPEN5GS, WRONG_TAC);
    const { notes, cause: clean } = await judged(site);
    for (const name of readdirSync(site)) writeFileSync(join(site, name), save(readFileSync(join(site, name), 'utf8')));
    expect(await judged(site)).toMatchObject({
      notes,
      cause: { setting: { ...AT_THE_TAC, line: clean.setting.line } },
    });
  });

  it('pasted from a chat, in a fence', async () => {
    const site = copied(OPEN5GS, { 'gnb.yaml': [/([\s\S]*)tac: 7([\s\S]*)/, '```yaml\n$1tac: 8$2```\n'] });
    expect((await judged(site)).cause.setting).toMatchObject(AT_THE_TAC);
  });

  it.each([
    '```json\n',
    '// exported today\n',
    'open5gs> db.subscribers.find({})\n',
    'rs0 [direct: primary] open5gs> db.subscribers.find()\n',
    'noc@core:~$ mongoexport -d open5gs -c subscribers\n2026-03-01T10:00:00.000+0000\tconnected to: mongodb://localhost/\n',
  ])('an export after %j, which is no log', async (preamble) => {
    const exported = preamble + textOf('subscribers.json').replace(/"k":"../, '"k":"00');
    const { cause, sources } = await judged(written({ 'paste.txt': exported, 'ue.yaml': textOf('ue.yaml') }));
    expect(sources.map(({ kind }) => kind)).toEqual(['config', 'config']);
    expect(cause.comparison).toContainEqual(
      expect.objectContaining({
        at: expect.objectContaining({ file: 'paste.txt', line: preamble.split('\n').length }),
      }),
    );
  });

  it.each(['```yaml\n', '$ cat gnb.yaml\n', 'root@gnb:/etc# cat gnb.yaml\n'])('a paste after %j', async (preamble) => {
    const pasted = preamble + textOf('gnb.yaml').replace('tac: 7', 'tac: 8');
    const { cause } = await judged(written({ 'paste.txt': pasted, 'amf.yaml': textOf('amf.yaml') }));
    expect(cause.setting).toMatchObject({ ...AT_THE_TAC, file: 'paste.txt' });
  });

  it('under any name', async () => {
    const site = written({ 'one.txt': textOf('amf.yaml'), two: textOf('gnb.yaml').replace('tac: 7', 'tac: 8') });
    expect((await judged(site)).cause.setting).toMatchObject({ ...AT_THE_TAC, file: 'two' });
  });
});

describe('limits', () => {
  it('refuses an alias bomb', async () => {
    const levels = Array.from({ length: 30 }, (_, at) => `l${at + 1}: &l${at + 1} [${`*l${at}, `.repeat(9)}]\n`);
    await expect(judged(written({ 'amf.yaml': `${textOf('amf.yaml')}l0: &l0 x\n${levels.join('')}` }))).rejects.toThrow(
      /amf.yaml: with its aliases expanded/,
    );
  });

  it('refuses an export past the limit without reading it', async () => {
    const site = written({ 'all.json': textOf('subscribers.json').repeat(40) });
    truncateSync(join(site, 'all.json'), 257 * 2 ** 20);
    await expect(judged(site)).rejects.toThrow(/all.json: it is larger than the limit of 256 MiB/);
  });

  it.each([
    ['a line each', (records) => records.join('\n'), 10_001],
    ['on one line', (records) => `[${records.filter(Boolean).join(',')}]`, 1],
  ])('finds one wrong key among many subscribers, %s', async (_, exported, line) => {
    const [first, ...rest] = textOf('subscribers.json').split('\n');
    const others = Array.from({ length: 10_000 }, (_, at) =>
      first.replace('999700000006401', `${999701000000000 + at}`),
    );
    const site = written(
      { 'subscribers.json': exported([...others, first.replace(/"k":"../, '"k":"00'), ...rest]) },
      copied(OPEN5GS),
    );
    expect((await judged(site)).cause.setting).toMatchObject({ line, key: 'security.k' });
  });
});

it('takes configuration beside stray text for configuration alone', async () => {
  const folder = written({ versions: 'open5gs 2.7\n' }, copied(OPEN5GS, WRONG_TAC));
  expect((await judged(folder)).cause.setting).toMatchObject(AT_THE_TAC);
});

it("keeps the folder with the only AMF, though a package left another host's UPF in it", async () => {
  const stock =
    'upf:\n  pfcp:\n    server:\n      - address: 127.0.0.7\n  gtpu:\n    server:\n      - address: 127.0.0.7\n';
  const { notes } = await judged(
    written({
      'core/control/amf.yaml': textOf('amf.yaml'),
      'core/control/upf.yaml': stock,
      'core/user/upf.yaml': textOf('upf.yaml'),
      'ran/gnb.yaml': textOf('gnb.yaml').replace('tac: 7', 'tac: 8'),
    }),
  );
  expect(notes.join('\n')).toMatch(/^3 configuration files.*TAC/s);
});
