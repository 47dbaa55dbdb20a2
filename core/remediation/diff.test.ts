import { execFileSync } from 'node:child_process';
import { expect, it } from 'vitest';
import { composeNetwork } from '../../e2e/support/network';
import { saved } from '../../e2e/support/packets';
import { scratch } from '../../e2e/support/scratch';
import { Mask } from '../masking/mask';
import { run } from './commands';
import { diffLines } from './diff';
import { uncommitted } from './targets/folder';

const mask = new Mask('secret');
const rows = (row) => ['a', 'b', 'c', 'd', 'e', 'old'].map(row).join('');
const MAP = `smf:\n  credentials:\n${rows((name) => `    ${name}: ${name}fish\n`)}`;

it.each([
  ['a map', MAP],
  ['a map with CRLF', MAP.replaceAll('\n', '\r\n')],
  ['a block of text', `smf:\n  key: |\n${rows((name) => `    ${name}fish\n`)}`],
  ['JSON', `{"tokens": [], "secrets": [\n${rows((name) => `"${name}fish",\n`)}""]}\n`],
  ['a table', `user,password\n${rows((name) => `u,${name}fish\n`)}`],
])('lets masking find a secret in %s whose name lies above the hunk', (_, text) => {
  const lines = diffLines(text, text.replace('oldfish', 'newfish'));
  expect(lines.join()).toMatch(/oldfish.*newfish/);
  expect(`${mask.json(lines)} ${mask.text(lines.join('\n'))}`).not.toContain('fish');
});

it('leaves a change just below a secret readable', () => {
  const text = `${MAP}  port: 1\n  mtu: 1400\n`;
  expect(mask.json(diffLines(text, text.replace('1400', '1300')))).toEqual([
    '@@ line 9 @@',
    '   port: 1',
    '-  mtu: 1400',
    '+  mtu: 1300',
  ]);
});

it('does the same for the uncommitted changes that are evidence', async () => {
  const { dir } = composeNetwork(scratch());
  saved(dir, 'config/smf.yaml', MAP);
  execFileSync('git', ['-C', dir, '-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '-am.']);
  saved(dir, 'config/smf.yaml', MAP.replace('oldfish', 'newfish'));
  const [{ text }] = await uncommitted(dir, run);
  expect(text).toMatch(/\+\+\+ config\/smf\.yaml\n@@ line 5 @@.*\n {5}c: cfish\n[\s\S]*\n\+ {4}old: newfish$/);
  expect(mask.text(text)).not.toContain('fish');
});
