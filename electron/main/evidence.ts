// The channels that read what lies behind an answer: a trace, an incident's excerpt, or an export.
import { spawn } from 'node:child_process';
import { DispatchError } from '../../core/errors';
import { type Exhibits, NO_EXHIBITS } from '../../core/findings/exhibits';
import { CaseFile } from '../../core/incident/case-file';
import type { Desk } from '../../core/incident/desk';
import { loggedFailures } from '../../core/incident/logged-failures';
import { renderRecord } from '../../core/incident/record/record';
import { cohortOf, findEverywhere } from '../../core/incident/traces/finding';
import { keptPath } from '../../core/incident/traces/kept-files';
import { LogBrowser } from '../../core/incident/traces/log-browser';
import { PREPARATIONS, TRACE_QUERIES, type TraceQueries } from '../../core/incident/traces/queries';
import { shelfEntries, shelved } from '../../core/incident/traces/shelf';
import { deleteTrace, digestNamed, isIndexed, traceOf } from '../../core/incident/traces/traces';
import { viewOf } from '../../core/incident/view';
import { REPLAY } from '../../core/sharing/jobs';
import type { Replay } from '../../core/sharing/replay';
import type { Ask, Query } from '../../core/work/standing';
import type { Handlers } from './ipc';

export function evidenceHandlers(desk: Desk, ask: Ask) {
  const logs = new LogBrowser(desk);
  const folderOf = async (id: string): Promise<string> => (await traceOf(desk, id)).folder;
  const excerptOf = (id: string): Exhibits => CaseFile.open(desk, id).load('exhibits') ?? NO_EXHIBITS;
  /** The one in view. Its file may have changed or gone since. */
  let opened: { path: string; replay: Replay } | undefined;
  const open = async (path: string): Promise<Replay> => {
    const replay = await desk.work(REPLAY, path);
    opened = { path, replay };
    return replay;
  };
  const replayAt = async (path: string): Promise<Replay> => (opened?.path === path ? opened.replay : open(path));
  const onTraces = Object.entries<Query>(TRACE_QUERIES).map(([name, query]) => [
    name,
    async ({ id, ...asked }: { id: string }) => ask(query, { trace: await folderOf(id), asked }),
  ]);
  /** A new search of every trace ends the one before it. */
  let finding = new AbortController();

  return {
    exhibits: ({ id }) => excerptOf(id),
    lines: ({ id, page }) => logs.page(id, page),
    linesAround: ({ id, place }) => logs.around(id, place),
    ...(Object.fromEntries(onTraces) as Pick<Handlers, keyof TraceQueries>),
    async prepare({ id }) {
      // Indexing an older trace again is left until somebody does browse it.
      const folder = keptPath(desk, digestNamed(desk, id));
      if (folder && isIndexed(folder)) await Promise.all(PREPARATIONS.map((query) => ask(query, folder)));
    },
    findEverywhere({ find, except }) {
      finding.abort();
      finding = new AbortController();
      return findEverywhere(desk, ask, find, except, finding.signal);
    },
    cohortOf: ({ id, name }) => cohortOf(desk, id, name),
    loggedFailures: ({ id }) => loggedFailures(CaseFile.open(desk, id).need('facts').evidence),
    dissect: async ({ id, ...place }) =>
      (await import('../../core/sharing/dissection')).dissect(await folderOf(id), place),
    traces: () => shelfEntries(desk),
    trace: ({ id }) => shelved(desk, digestNamed(desk, id)),
    removeTrace: ({ id }) => void deleteTrace(desk, id),
    replay: ({ path }) => open(path),
    async record(of) {
      const { markdownToHtml } = await import('../../core/sharing/report-page');
      const incident = 'id' in of ? viewOf(CaseFile.open(desk, of.id)) : (await replayAt(of.replay)).incident;
      const markdown = renderRecord(incident);
      return { markdown, html: markdownToHtml(markdown) };
    },
    async wireshark({ of, ...place }) {
      const { wiresharkAtHeaders, wiresharkInExcerpt, wiresharkInTrace } = await import('../../core/sharing/wireshark');
      // An incident whose files are not kept still has its excerpt.
      const trace = 'id' in of ? await folderOf(of.id).catch(() => undefined) : undefined;
      const inTrace =
        trace === undefined ? undefined : (wiresharkInTrace(trace, place) ?? wiresharkAtHeaders(desk, trace, place));
      if (inTrace) return launch('wireshark', inTrace);
      const excerpt = 'id' in of ? excerptOf(of.id) : (await replayAt(of.replay)).exhibits;
      return launch('wireshark', wiresharkInExcerpt(desk, excerpt, place));
    },
  } satisfies Partial<Handlers>;
}

function launch(program: string, args: readonly string[]): Promise<undefined> {
  return new Promise((resolve, fail) => {
    const child = spawn(program, args, { detached: true, stdio: 'ignore' });
    child
      .on('spawn', () => resolve(undefined))
      .on('error', () => fail(new DispatchError('failed', `${program} is not installed, or not on the path.`)));
    child.unref();
  });
}
