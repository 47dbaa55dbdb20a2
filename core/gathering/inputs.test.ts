import { readFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { saved } from '../../e2e/support/packets';
import { scratch } from '../../e2e/support/scratch';
import { collectInputs } from './inputs';

const LINE = '01/02 03:04:05.000: [gmm] INFO: Registration request (../src/amf/gmm-sm.c:1)\n';

/** What becomes of a file that is found beside a log. */
async function found(name, contents) {
  const folder = scratch();
  saved(folder, 'a.log', LINE);
  saved(folder, name, contents);
  const { logs, skipped } = await collectInputs([folder], scratch());
  const read = logs.find((log) => log.name === name);
  if (read) return { fate: 'read', text: readFileSync(read.path, 'utf8') };
  expect(skipped).toMatchObject([{ note: expect.stringContaining(name) }]);
  return { fate: skipped[0].wasEvidence ? 'unread' : 'left out' };
}

// 1,500 of that line, as each program packed them. lz4's has linked blocks, checksums and its size.
describe.each([
  [
    'zstd',
    'KLUv/aQswwEAvQIA1AQwMS8wMiAwMzowNDowNS4wMDA6IFtnbW1dIElORk86IFJlZ2lzdHJhdGlvbiByZXF1ZXN0ICguLi9zcmMvYW1mL2dtbS1zbS5jOjEpCgEADbcwlIcopMDilA==',
  ],
  [
    'xz',
    '/Td6WFoAAATm1rRGAgAhARYAAAB0L+Wj4cMrAKJdABgMQiB2c/5nbOU6R1u3sJ890muNGPzIeRvOuDdtGIU0vrMNd7PjUZinsKgMMyv/3un6jlElWg13GSWrcZL70QJ8t2UZwl5J9aqGkdJ6qWfFrQJKBzC4TQAbNvNTHnMO6dqXxLPvT5yD/s819lkfF9HJAYq72pYGUbcZ+TiO3s2/wiNIT82GPi3aLJzBbA5pl2DmY0b8kIFurw8yu4s3tB8AAAAAAJi5jg8zL74IAAG+AayGBwAg2LFzscRn+wIAAAAABFla',
  ],
  [
    'bzip2',
    'QlpoOTFBWSZTWWuZ7QEAPYXfgAAQQGP+EAEhkAoro74AQAH4AAMZMTTCaYmAmmAxkxNMJpiYCaYBNVSGibRMmgepoaHpDGTE0wmmJgJpg10IWlCFlQhe1CFzqELtQhbqELxoQu1CFlQhcaELpQha6ELZQhdaEL6oQsahC6UIXOhC6UIWVCFxqELZQhYUIWFFJGdCFhQhelCF60IWVCFnQhbqELOhCzoQtVQhc6ELhQhf1QhcqELrQhaqELvQhY0IXahC20IX3QhfNCF+UIWNCF3oQsKEL9oQtdQhaUIWlCFvoQt1CFuoQuVCFpQhcKELGhC20IWNCFvoQsKELvQhf4u5IpwoSDXM9oCA',
  ],
  [
    'lz4',
    'BCJNGFxALMMBAAAAAADhWAEAAP8+MDEvMDIgMDM6MDQ6MDUuMDAwOiBbZ21tXSBJTkZPOiBSZWdpc3RyYXRpb24gcmVxdWVzdCAoLi4vc3JjL2FtZi9nbW0tc20uYzoxKQpNAP////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////+bUDIgMDM6940Kjc0AAAAP9//////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////////XUGM6MSkK+ueSIQAAAAByELCu',
  ],
])('%s', (_, base64) => {
  const packed = Buffer.from(base64, 'base64');

  it('is read whatever the name, to the end of its last stream', async () => {
    expect(await found('x', Buffer.concat([packed, packed]))).toEqual({ fate: 'read', text: LINE.repeat(3000) });
  });

  it('is reported as unread if it is cut off', async () => {
    expect(await found('x', packed.subarray(0, packed.length >> 1))).toEqual({ fate: 'unread' });
  });
});

it.each([
  ['notes.txt', 'AMF: connection refused, fatal. Fixed.', 'left out'],
  ['handover', 'We saw that the SMF failed with an error when it was restarted.', 'left out'],
  ['README.md', `Expect:\n\`\`\`\n${LINE}\`\`\`\n`, 'left out'],
  ['howto.md', 'Run:\n```sh\ngrep error amf.log\n```\n', 'left out'],
  ['TROUBLESHOOTING.md', `If you see:\n\`\`\`\n${LINE}\`\`\`\n`, 'left out'],
  ['amf_test.go', `want := \`\n${LINE}\``, 'left out'],
  ['Dockerfile.amf', 'RUN make || echo failed\n', 'left out'],
  ['start', '#!/bin/sh\necho "Unable to start"\n', 'left out'],
  ['amf.txt', '# HELP calls_total Calls\ncalls_total{status="500 Internal Server Error"} 0\n', 'left out'],
  ['paste.txt', `#!/bin/sh\nopen5gs-amfd\n${LINE}`, 'read'],
  ['install.log', LINE, 'read'],
  ['amf.log.bak', LINE, 'left out'],
  ['amf.yaml', 'logger:\n  level: error\n', 'left out'],
  ['subscribers.csv', 'imsi,message\n001010000000001,failed\n', 'left out'],
  ['diagram.png', Buffer.from('\x89PNG\r\n\x1a\n\0\0\0\0', 'latin1'), 'left out'],
  ['notes.txt', `I saw this:\n${LINE}`, 'read'],
  ['ticket.md', 'It dies:\n```\npanic: runtime error\n```\n', 'read'],
  ['output.txt', 'bind: Address already in use\n', 'read'],
  ['amf.yaml', LINE, 'read'],
  ['saved.html', `<pre>${LINE.replace('\n', '<br>').repeat(12)}</pre>`, 'unread'],
  ['odd.csv', `Zeit,Text\n1,x ${LINE}`, 'unread'],
  ['titled.csv', `sep=,\n_raw,host\n"${LINE.trim()}",core1\n`, 'read'],
  ['system.journal', 'LPKSHHRH\0\0\0\0', 'unread'],
  ['trace.etl', Buffer.alloc(100, 1), 'unread'],
])('%s that holds %j is %s', async (name, contents, fate) => {
  expect((await found(name, contents)).fate).toBe(fate);
});

it('reads a named copy only if it is all that is given', async () => {
  const [log, copy] = ['a.log', 'a.log.bak'].map((name) => saved(scratch(), name, LINE));
  const pathsRead = async (...paths) => (await collectInputs(paths, scratch())).logs.map(({ path }) => path);
  expect([await pathsRead(log, copy), await pathsRead(copy)]).toEqual([[log], [copy]]);
});
