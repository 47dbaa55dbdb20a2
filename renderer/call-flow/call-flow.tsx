import './call-flow.css';
import { ArrowLeftRight, Copy, SearchX } from 'lucide-react';
import { type JSX, useMemo, useState } from 'react';
import type { FlowPage, SubscriberPage } from '../../core/browsing/pages';
import { followSubscriber, useExhibits, useIncident, useSources } from '../incident/store';
import { useTraceId } from '../logs/trace-id';
import { useAnswer } from '../shell/answer';
import { Empty, IconButton, Problem, Scroll } from '../shell/parts';
import { copy } from '../shell/store';
import { Finder } from './finder';
import { Ladder } from './ladder';
import { excerptSource, type FlowSource, traceSource } from './sources';

function filterFor({ steps }: FlowPage): string {
  const rungs = steps.filter((step) => 'frame' in step);
  return [...Map.groupBy(rungs, ({ file }) => file)]
    .map(
      ([file, own], _, all) =>
        `${all.length > 1 ? `# ${file}\n` : ''}frame.number in {${[...new Set(own.map(({ frame }) => frame))].join(', ')}}`,
    )
    .join('\n');
}

function useSource(): FlowSource | undefined {
  const id = useTraceId();
  const excerpt = useExhibits(id === null);
  const affected = useIncident(({ incident }) => incident?.root_cause?.affected_sample);
  return useMemo(() => {
    if (id !== null) return traceSource(id);
    return excerpt ? excerptSource(excerpt, affected ?? []) : undefined;
  }, [id, excerpt, affected]);
}

export function CallFlow(): JSX.Element {
  const source = useSource();
  const { value: first, problem } = useAnswer(() => source?.find(''), [source]);
  const hasCapture = useSources().some(({ kind }) => kind === 'capture');
  if (problem) return <Unshown problem={problem} />;
  if (!source || !first) return <Empty icon={ArrowLeftRight} title="Loading…" />;
  if (first.subscribers.length > 0) return <Flows source={source} first={first} />;
  return (
    <Empty icon={ArrowLeftRight} title="No subscriber to follow">
      {hasCapture
        ? 'The captures hold no message about a subscriber.'
        : 'A call flow needs a capture, or log lines that name a subscriber.'}
    </Empty>
  );
}

function Unshown({ problem }: { problem: string }): JSX.Element {
  return (
    <div className="substitute">
      <Problem>{problem}</Problem>
    </div>
  );
}

/** A page of a subscriber's flow, and the way to turn to another. */
function useFlow(source: FlowSource, subscriber: string | undefined, withLines: boolean) {
  const view = `${withLines} ${subscriber}`;
  const [turned, setTurned] = useState<{ view: string; from: number }>();
  const from = turned?.view === view ? turned.from : undefined;
  const answer = useAnswer(
    () => (subscriber === undefined ? undefined : source.flow({ subscriber, withLines, from })),
    [source, subscriber, withLines, from],
  );
  return { ...answer, turnTo: (from: number) => setTurned({ view, from }) };
}

/** `first` is the list before any search. */
function Flows({ source, first }: { source: FlowSource; first: SubscriberPage }): JSX.Element {
  const chosen = useIncident((view) => view.subscriber);
  const affected = useIncident(({ incident }) => incident?.root_cause?.affected_sample);
  const kinds = new Set(useSources().map(({ kind }) => kind));
  const [withLines, setWithLines] = useState(true);
  const [compares, setCompares] = useState(false);
  const [findsNone, setFindsNone] = useState(false);

  const { subscribers } = first;
  // Where the list is not whole, unrelated failures may have filled it.
  const hit =
    subscribers.find(({ name }) => affected?.includes(name))?.handle ?? (first.more ? affected?.[0] : undefined);
  const leader = hit ?? subscribers[0]?.handle;
  const flow = useFlow(source, chosen ?? leader, withLines);
  const healthy = subscribers.find(({ outcome, handle }) => outcome === 'completed' && handle !== flow.value?.handle);
  const beside = useFlow(source, compares ? healthy?.handle : undefined, withLines);
  const page = findsNone ? undefined : flow.value;
  return (
    <>
      <div className="toolbar flow-tools">
        <Finder source={source} first={first} current={page} onChoose={followSubscriber} onNone={setFindsNone} />
        {healthy && (
          <label>
            <input type="checkbox" checked={compares} onChange={({ target }) => setCompares(target.checked)} />
            Beside a healthy one
          </label>
        )}
        {kinds.has('capture') && kinds.has('log') && (
          <label>
            <input type="checkbox" checked={withLines} onChange={({ target }) => setWithLines(target.checked)} />
            Log lines
          </label>
        )}
        <span className="push" />
        {page?.steps.some((step) => 'frame' in step) && (
          <IconButton
            icon={Copy}
            label="Copy a Wireshark filter for these frames"
            onClick={() => copy(filterFor(page), 'the display filter')}
          />
        )}
      </div>
      {findsNone && <Empty icon={SearchX} title="No subscriber matches" />}
      {flow.problem && !findsNone && <Unshown problem={flow.problem} />}
      {page && (
        <Scroll key={`${page.handle} ${page.from}`} label="Call flow" className="ladders">
          <Ladder page={page} onTurn={flow.turnTo} isCompact={beside.value !== undefined} />
          {beside.value && <Ladder page={beside.value} onTurn={beside.turnTo} isCompact />}
        </Scroll>
      )}
    </>
  );
}
