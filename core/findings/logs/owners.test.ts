import { expect, it } from 'vitest';
import { saved } from '../../../e2e/support/packets';
import { scratch } from '../../../e2e/support/scratch';
import { investigate } from '../../diagnosis/investigator';
import { gatherHere } from '../../gathering/gather-job';

const SUPI = 'imsi-999700000000007';
const line = (second, text) => `[2026-03-01 10:00:${second}.000] ${text}\n`;
const searching = (second) =>
  line(second, '[rrc] [error] Cell selection failure, no suitable or acceptable cell found');
const working = (first, last) =>
  line(first, '[nas] [info] UE switches to state [MM-DEREGISTERED/PLMN-SEARCH]') +
  line(last, '[rrc] [info] Selected cell plmn[999/70] tac[1] category[SUITABLE]') +
  line(last, '[nas] [info] Initial Registration is successful');
const sim = (supi) =>
  `supi: '${supi}'\nmcc: '999'\nmnc: '70'\nkey: '${'1'.repeat(32)}'\nop: '${'2'.repeat(32)}'\nopType: 'OPC'\ngnbSearchList:\n  - 127.0.0.1\n`;

async function factsOf(files) {
  const folder = scratch();
  for (const [name, text] of Object.entries(files)) saved(folder, name, text);
  return (await gatherHere({ paths: [folder], baseline: null })).facts;
}

it.each([
  ['it finds one itself', { 'ue.log': searching(10) + working(11, 20) }, 'healthy'],
  ['it finds one when started again', { 'ue.log.1': searching(10), 'ue.log': working(15, 20) }, 'healthy'],
  ['only another finds one', { 'ue-2.log': searching(10) + searching(14), 'ue.log': working(11, 20) }, 'incident'],
  ['it was served, and its log ends there', { 'ue.log': working(11, 20) + searching(30) }, 'healthy'],
  ['another was served, and its log ends there', { 'ue-2.log': searching(30), 'ue.log': working(11, 20) }, 'incident'],
])('judges a phone with no cell where %s', async (_, files, verdict) => {
  expect((await factsOf(files)).verdict).toBe(verdict);
});

it.each([
  ['ue-2.yaml', [SUPI]],
  ['ue-3.yaml', []],
])('names a phone with no cell by the file of its name, given %s', async (name, named) => {
  const facts = await factsOf({ 'ue-2.log': searching(10), [name]: sim(SUPI) });
  expect(investigate(facts).root_cause.affected_sample).toEqual(named);
});
