// Subscribers' traffic, from the recordings to the command line, the window and an export.
import { readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { strFromU8, unzipSync } from 'fflate';
import { expect, it } from 'vitest';
import { investigate } from '../core/diagnosis/investigator';
import { evaluate } from '../core/eval/evaluate';
import { gatherHere } from '../core/gathering/gather-job';
import { addFiles, triage } from '../core/intake';
import { exportIncident } from '../core/sharing/export';
import { drop } from './support/app';
import { cliAt } from './support/cli';
import { testDesk } from './support/desk';
import { pcap, recordsOf, saved } from './support/packets';
import { ROOT, recording } from './support/recordings';
import { scratch } from './support/scratch';
import { down, plain, up } from './support/traffic';
import { axeFindings, headline, opened } from './support/window';

const FOLDER = join(ROOT, 'e2e/user-plane');
const filesOf = (name) =>
  readdirSync(join(FOLDER, name)).flatMap((file) => (file.endsWith('.gz') ? join(FOLDER, name, file) : []));

function cutUp(path, folder) {
  const { header, records } = recordsOf(gunzipSync(readFileSync(path)));
  return [...Map.groupBy(records, (record) => Math.floor(record.readUInt32LE() / 3))].map(([part, own]) =>
    saved(folder, `${basename(path, '.pcap.gz')}-${part}.pcap`, Buffer.concat([header, ...own])),
  );
}

it('names the element and exactly the subscribers of each recording', async () => {
  const { cases } = await evaluate(FOLDER, ROOT, gatherHere);
  expect(cases.filter(({ right }) => !right).map(({ name }) => name)).toEqual([]);
});

it.each(['dns-filtered', 'n3-outage-healed', 'upf-lossy', 'upf-n3-address-lost'])(
  'gives %s the same answer when the later half of its traffic is added to the trace',
  async (name) => {
    const [folder, whole] = [scratch(), filesOf(name)];
    const parts = whole.flatMap((path) => (path.includes('n2-n4') ? [] : [cutUp(path, folder)]));
    const [earlier, later] = [
      parts.flatMap((own) => own.slice(0, own.length >> 1)),
      parts.flatMap((own) => own.slice(own.length >> 1)),
    ];
    const keep = scratch();
    const first = await gatherHere({
      paths: [whole.find((path) => path.includes('n2-n4')), ...earlier],
      baseline: null,
      keep,
    });
    const answers = [];
    for (const request of [{ paths: whole }, { paths: later, onto: join(keep, first.kept) }]) {
      const { nf, category, affected_sample } = investigate(
        (await gatherHere({ ...request, baseline: null })).facts,
      ).root_cause;
      answers.push([nf, category, affected_sample]);
    }
    expect(answers[1]).toEqual(answers[0]);
  },
);

it('proposes no change to the SMF for silent DNS that is not seen to leave the UPF', async () => {
  const paths = filesOf('dns-filtered').filter((path) => !basename(path).startsWith('n6'));
  const { root_cause } = investigate((await gatherHere({ paths, baseline: null })).facts);
  expect(root_cause.remedy.kind).toBe('manual');
  expect(root_cause.rivals.map(({ nf }) => nf)).toContain('upf');
});

it.each([
  // Only TCP shows this loss, which lies between the capture point and the phones, so the pings clear nothing.
  [0.5, 1, 'incident', 'transport'],
  // Six segments of 44 are sent again.
  [0, 0.5, 'inconclusive', expect.stringContaining('too few were captured')],
])('is not healthy on the part of a lossy N3 from %d to %d', async (from, to, ...expected) => {
  const { header, records } = recordsOf(gunzipSync(readFileSync(join(FOLDER, 'n3-lossy/n3.pcap.gz'))));
  const part = records.slice(from * records.length, to * records.length);
  const paths = [saved(scratch(), 'n3.pcap', Buffer.concat([header, ...part]))];
  const { facts } = await gatherHere({ paths, baseline: null });
  const gist = facts.verdict === 'incident' ? investigate(facts).root_cause.nf : facts.notes[0];
  expect([facts.verdict, gist]).toEqual(expected);
});

it("prints a session's path, with the packets at each point and the break", async () => {
  const cli = cliAt(scratch());
  const { trace_id } = JSON.parse((await cli('triage', ...filesOf('pool-routed-away'), '--json')).stdout);
  const [broken, working] = JSON.parse((await cli('subscribers', trace_id, '--json')).stdout);
  expect([broken.outcome, working.outcome]).toEqual(['failed', 'completed']);
  const [[onN3, onN6], { stop }] = [working.paths[0].points, working.paths[0]];
  // Each of its packets is followed through NAT.
  expect([onN6.name, onN6.up, onN6.down, stop]).toEqual(['N6 after NAT', onN3.up, onN3.down, null]);
  const { stdout } = await cli('flow', trace_id, broken.supi);
  expect(stdout).toMatch(/gnb → upf +N3 Uplink: \d+ packets in /);
  expect(stdout).toMatch(
    /N3 +[1-9]\d* up, 0 down .*\n +UPF +10\.200\.3\.19 +← break\n +N6 after NAT +[1-9]\d* up, [1-9]/,
  );
});

it('lists the phones of a capture with no signalling by their addresses', async () => {
  const cli = cliAt(scratch());
  const { trace_id } = JSON.parse((await cli('triage', join(FOLDER, 'gnb-rejects-gtp/n3.pcap.gz'), '--json')).stdout);
  const all = JSON.parse((await cli('subscribers', trace_id, '--json')).stdout);
  expect(all.map(({ identities, outcome }) => `${identities} ${outcome}`).sort()).toEqual([
    '10.60.0.1 unknown',
    '10.60.0.2 unknown',
    '10.60.0.3 failed',
    '10.60.0.4 failed',
  ]);
  expect((await cli('flow', trace_id, '10.60.0.3')).stdout).toMatch(/gNB +10\.200\.3\.31 +← break/);
});

it('keeps the headers of cited packets and no payload, and masks the inner addresses on the way out', async () => {
  const desk = testDesk();
  const { incident } = await triage(desk, { paths: filesOf('tcp-filtered') });
  await addFiles(desk, incident.incident_id, [recording('golden', 'logs', 'nssf.log')]);
  const exported = async (masked) => {
    const path = join(scratch(), 'incident.dispatch');
    await exportIncident(desk, incident.incident_id, path, masked);
    return unzipSync(readFileSync(path));
  };
  const { frames } = JSON.parse(strFromU8((await exported(false))['exhibits.json']));
  const cited = incident.root_cause.citations.filter(({ file }) => file.startsWith('n3'));
  expect(cited.length).toBeGreaterThan(3);
  for (const { file, frame } of cited) {
    const { layers, bytes } = frames.find((each) => each.file === file && each.frame === frame);
    expect(layers.map(({ name }) => name)).toEqual(['GTP-U G-PDU', expect.stringMatching(/^(TCP|UDP|ICMP)$/)]);
    expect(gunzipSync(readFileSync(join(FOLDER, 'tcp-filtered', file))).includes(Buffer.from(bytes, 'base64'))).toBe(
      true,
    );
  }
  // The pings are filled with one letter, and the look-ups are of one name.
  const kept = frames.map(({ bytes = '' }) => Buffer.from(bytes, 'base64').toString('latin1')).join();
  expect(kept).not.toMatch(/pppp|example/);
  const masked = Object.values(await exported(true))
    .map((bytes) => strFromU8(bytes))
    .join();
  expect(masked).toContain('10.200.3.19');
  expect(masked).not.toMatch(/203\.0\.113\.|10\.60\.0\.\d|example\.org/);
});

it('raises slow traffic only against a baseline, and excuses as many broken paths as that has', async () => {
  const factsOf = async (seconds, silent, baseline = null) => {
    const packets = Array.from({ length: 400 }, (_, at) => {
      const [time, phone, number] = [1e9 + at / 50, `10.45.0.${2 + (at % 50)}`, at];
      const reply = at % 50 < silent ? [] : [down(time + seconds, 'pong', phone, '203.0.113.10', { number })];
      return [up(time, 'ping', phone, '203.0.113.10', { number }), ...reply];
    });
    const all = [...packets.flat(), plain(1e9 + 20, 'stream', '10.0.0.1', '10.0.0.2')].sort((a, b) => a.time - b.time);
    return (await gatherHere({ paths: [saved(scratch(), 'n3.pcap', pcap(all))], baseline })).facts;
  };
  const usual = await factsOf(0.02, 2);
  expect([usual.verdict, usual.kpis.traffic]).toMatchObject([
    'incident',
    { sessions: 50, asking: 50, answered: 48, broken: 2, round_trip: { samples: 48, median_ms: 20 } },
  ]);
  const baseline = { ...usual.kpis, format: 'dispatch-baseline-1' };
  expect((await factsOf(0.02, 3, baseline)).verdict).toBe('healthy');
  expect((await factsOf(0.02, 20, baseline)).verdict).toBe('incident');
  expect((await factsOf(0.2, 0)).verdict).toBe('healthy');
  const { evidence } = await factsOf(0.2, 0, baseline);
  expect(evidence.filter(({ alarm }) => alarm)).toMatchObject([{ signal: 'slow', ms: 200, baseline_ms: 20 }]);
});

it('shows the path in the window, and opens the packet behind its break', async () => {
  const { page } = await opened(scratch());
  await drop(page, ...filesOf('n6-gateway-gone'));
  await headline(page, 'Next hop on N6 does not answer');
  await page.getByRole('tab', { name: /Subscribers/ }).click();
  const path = page.getByRole('region', { name: /^Path of 10\.60\./ });
  await expect
    .poll(() => path.getByRole('listitem').filter({ hasText: 'break' }).innerText())
    .toContain('Data network');
  await path.getByRole('button').click();
  await page.getByRole('region', { name: 'Inspector' }).getByText('GTP-U G-PDU').waitFor();
  expect(await axeFindings(page)).toEqual([]);
  await page.getByRole('tab', { name: /Answer/ }).click();
  await page.getByRole('tab', { name: /KPIs/ }).click();
  await page.getByRole('row', { name: /broken path 4 of 4/ }).waitFor();
});
