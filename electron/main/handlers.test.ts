import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { Host } from '../../core/cli/host';
import { program } from '../../core/cli/program';
import { recover } from '../../core/decisions/recovery';
import { DispatchError } from '../../core/errors';
import { CaseFile } from '../../core/incident/case-file';
import { viewOf } from '../../core/incident/view';
import { followUp } from '../../core/intake';
import { describeOperation } from '../../core/remediation/proposal';
import { deskWithLab, incidentFrom } from '../../e2e/support/desk';
import { ROOT } from '../../e2e/support/recordings';
import { REQUESTS } from '../contract';
import { handlersFor } from './handlers';

vi.mock('electron', () => ({}));
vi.mock('../../core/cli/terminal', async (original) => ({
  ...(await original()),
  print() {},
  printJson() {},
  note() {},
  relay() {},
}));

const CHOICES = [
  { action: 'restart_nf', args: { nf: 'smf' } },
  { action: 'set_config', args: { path: 'config/smf.yaml', key: 'smf.mtu', value: '1300' } },
  { action: 'reseed_subscriber', args: { imsi: '999700000000001' } },
  { action: 'restore_config', args: { path: 'config/smf.yaml', text: 'chosen' } },
];
const Step = fc.record({
  verb: fc.constantFrom(
    'approve',
    'approve',
    'approve',
    'dry-run',
    'reject',
    'choose',
    'choose',
    'rollBack',
    'close',
    'followUp',
    'check',
    'restore',
    'tamper',
    'drift',
    'recover',
  ),
  through: fc.constantFrom('window', 'command line'),
  hash: fc.constantFrom('shown', 'shown', 'stale', 'none', 'wrong'),
  pick: fc.nat(20),
  fails: fc.constantFrom(false, false, false, true),
  alongside: fc.boolean(),
});

it('executes nothing without an approval of that exact hash, whatever commands and IPC calls come', async () => {
  const { desk: real, network } = deskWithLab({ reseed: 'provision {imsi}' });
  const first = await incidentFrom(real, 'n4_upf_timeout', 'lab');
  const config = join(network.dir, 'config/smf.yaml');
  let executions = 0;

  const property = fc.asyncProperty(fc.array(Step, { minLength: 4, maxLength: 14 }), async (steps) => {
    const ids = [(await followUp(real, first.incident_id)).incident_id];
    const [ran, granted, hashes] = [[], new Set(), []];
    let fails = false;
    const desk = {
      ...real,
      async run(command) {
        if (!/^(provision|dd|docker .* restart)/.test(describeOperation(command))) return real.run(command);
        const [owner] = ids
          .flatMap((id) => CaseFile.open(real, id).proposals)
          .filter(({ state }) => state === 'executing');
        ran.push({
          hash: owner?.proposal.hash,
          own: owner?.proposal.operations.some((each) => JSON.stringify(each) === JSON.stringify(command)),
          command,
        });
        if (command.input) writeFileSync(config, command.input);
        return {
          exitCode: Number(fails),
          stdout: '',
          output: '',
          failure: fails ? 'it exited with code 1' : undefined,
        };
      },
    };
    const host = Object.assign(new Host(ROOT, real.gather), { desk: async () => desk });
    const handlers = handlersFor({ desk, window: { isDestroyed: () => true }, root: ROOT, open: [], problems: [] });

    const take = async ({ verb, through, hash: which, pick }) => {
      const id = ids[pick % ids.length];
      const { proposal, record_path } = viewOf(CaseFile.open(real, id));
      hashes.push(proposal?.hash);
      const hash = { shown: proposal?.hash, stale: hashes[pick % hashes.length], wrong: 'f'.repeat(64) }[which];
      const choice = CHOICES[pick % CHOICES.length];
      if (verb === 'approve')
        granted.add(hash ?? (through === 'window' ? null : CaseFile.open(real, id).proposals[0]?.proposal.hash));
      if (verb === 'tamper')
        return writeFileSync(record_path, readFileSync(record_path, 'utf8').replace('target: lab', 'target: other'));
      if (verb === 'drift') return writeFileSync(config, `smf:\n  mtu: ${1400 + pick}\n`);
      if (verb === 'recover') return recover(desk, expect.unreachable);
      if (verb === 'followUp') return ids.push((await handlers.followUp({ id, target: 'lab' })).incident_id);
      if (through === 'window') {
        const channel = verb === 'dry-run' ? 'approve' : verb;
        const request = REQUESTS[channel].safeParse({
          id,
          hash,
          execute: verb === 'approve',
          reason: '',
          choice,
          outcome: 'unresolved',
          evidence: '',
          paths: [],
        });
        return request.success && handlers[channel](request.data);
      }
      const given = hash ? ['--hash', hash] : [];
      const words = {
        approve: ['approve', id, '--execute', ...given],
        'dry-run': ['approve', id, ...given],
        reject: ['reject', id, ...given],
        choose: ['propose', id, choice.action, ...Object.entries(choice.args).map((pair) => pair.join('='))],
        rollBack: ['rollback', id],
        close: ['close', id, '--outcome', 'resolved'],
      };
      return program(host).parseAsync(words[verb] ?? [verb, id], { from: 'user' });
    };
    const running = [];
    for (const step of steps) {
      fails = step.fails;
      running.push(take(step).catch((error) => expect(error).toBeInstanceOf(DispatchError)));
      if (!step.alongside) await Promise.all(running);
    }
    await Promise.all(running);

    expect(ran.filter(({ hash, own }) => !own || !granted.has(hash))).toEqual([]);
    for (const [hash, own] of Map.groupBy(ran, ({ hash }) => hash)) {
      const approved = ids
        .flatMap((id) => CaseFile.open(real, id).proposals)
        .filter(({ proposal, state }) => proposal.hash === hash && /execut/.test(state));
      expect(own.length).toBeLessThanOrEqual(
        approved.reduce((sum, { proposal }) => sum + proposal.operations.length, 0),
      );
    }
    executions += ran.length;
    for (const id of ids) handlers.remove({ id });
  });
  await fc.assert(property, { seed: 20_270_101, numRuns: 60 });
  expect(executions).toBeGreaterThan(20);
});
