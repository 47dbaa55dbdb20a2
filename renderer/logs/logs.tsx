import './logs.css';
import { ArrowDownToLine, ArrowUpToLine, Crosshair, ScrollText, Search, SearchX } from 'lucide-react';
import { type JSX, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import type { LineFilter } from '../../core/logs/queries/line-filter';
import type { LinePlace } from '../../core/logs/queries/log-lines';
import { useExhibits, useIncident, useSources } from '../incident/store';
import { ask, messageOf } from '../shell/bridge';
import { nfName, plural } from '../shell/labels';
import { Empty, IconButton, Problem } from '../shell/parts';
import { turnsOfExcerpt } from './excerpt';
import { keyOf, Lines } from './lines';
import { createPager, type Held, type Opening, type Turn } from './pager';
import { useTraceId } from './trace-id';

/** A search starts once the typing has paused for this long. */
const PAUSE_MS = 150;
const LONGEST_SEARCH = 1000;

function selectedLine(): LinePlace | undefined {
  const { citation } = useIncident.getState();
  return citation && 'line' in citation ? citation : undefined;
}

/** Every log on one clock. */
export function Logs(): JSX.Element {
  const total = useSources().reduce((sum, source) => sum + (source.kind === 'log' ? source.lines : 0), 0);
  const trace = useTraceId();
  if (total > 0) return <MergedLogs key={trace} total={total} />;
  return (
    <Empty icon={ScrollText} title="No logs">
      This rests on packets alone. With the NFs' logs beside them, those are read here on the capture's clock.
    </Empty>
  );
}

function MergedLogs({ total }: { total: number }): JSX.Element {
  const root_cause = useIncident(({ incident }) => incident?.root_cause);
  const id = useTraceId();
  const exhibits = useExhibits(id === null);
  const excerpt = id === null ? exhibits?.lines : undefined;
  const proof = useMemo(() => root_cause?.citations.filter((each) => 'line' in each) ?? [], [root_cause]);
  const cited = useMemo(() => new Set(proof.map(keyOf)), [proof]);
  const home = proof[0] ?? 'first';
  const [view, setView] = useState<{ filter: LineFilter; at: Opening }>({ filter: {}, at: selectedLine() ?? home });
  const pager = useMemo(() => {
    const { filter, at } = view;
    const turn: Turn =
      id === null ? turnsOfExcerpt(excerpt ?? [], filter) : (page) => ask('lines', { id, page: { ...page, filter } });
    return { ...createPager(turn, at), key: crypto.randomUUID() };
  }, [id, excerpt, view]);
  useEffect(() => void Promise.all([pager.extend('later'), pager.extend('earlier')]), [pager]);
  const held = useStore(pager);
  const [elements, setElements] = useState(held.elements);
  if (held.elements.length > elements.length) setElements(held.elements);

  const goTo = (at: Opening): void => setView(({ filter }) => ({ filter, at }));
  const narrow = (change: LineFilter): void =>
    setView(({ filter, at }) => ({ filter: { ...filter, ...change }, at: selectedLine() ?? at }));
  // A line that was selected elsewhere may lie far from those that are held.
  useEffect(
    () =>
      useIncident.subscribe((now, before) => {
        const line = now.citation === before.citation ? undefined : selectedLine();
        if (line && !pager.getState().lines.some((each) => keyOf(each) === keyOf(line)))
          setView(({ filter }) => ({ filter, at: line }));
      }),
    [pager],
  );

  const { filter } = view;
  const isPart = excerpt !== undefined && excerpt.length < total * 0.9;
  const whole = Object.values(filter).some(Boolean) ? undefined : (excerpt?.length ?? total);
  return (
    <>
      <div className="toolbar log-tools">
        <SearchBox takesPatterns={id !== null} onSearch={narrow} />
        <select
          className="compact"
          aria-label="Element"
          value={filter.element ?? ''}
          onChange={({ target }) => narrow({ element: target.value || undefined })}
        >
          <option value="">Any element</option>
          {elements.map((nf) => (
            <option key={nf} value={nf}>
              {nfName(nf)}
            </option>
          ))}
        </select>
        <label>
          <input
            type="checkbox"
            checked={filter.level !== undefined}
            onChange={({ target }) => narrow({ level: target.checked ? 'warning' : undefined })}
          />
          Warnings and errors
        </label>
        <small
          className="push clip"
          role="status"
          title={
            isPart ? `The lines around the evidence were kept, of ${total.toLocaleString('en')} in all.` : undefined
          }
        >
          {whole === undefined ? describeFound(held) : plural(whole, 'line')}
          {isPart && ' of an excerpt'}
        </small>
        <IconButton icon={ArrowUpToLine} label="Go to the first line" onClick={() => goTo('first')} />
        {home !== 'first' && <IconButton icon={Crosshair} label="Go to the cited line" onClick={() => goTo(home)} />}
        <IconButton icon={ArrowDownToLine} label="Go to the last line" onClick={() => goTo('last')} />
      </div>
      {held.problem !== undefined && (
        <div className="log-problem">
          <Problem>{messageOf(held.problem)}</Problem>
        </div>
      )}
      {held.lines.length > 0 && <Lines key={pager.key} pager={pager} cited={cited} />}
      {held.lines.length === 0 && held.problem === undefined && <NoLines held={held} isSearch={whole === undefined} />}
    </>
  );
}

const isComplete = ({ earlier, later }: Held): boolean => earlier === 'done' && later === 'done';

function describeFound(held: Held): string {
  if (held.problem !== undefined) return '';
  return `${plural(held.lines.length, 'line')}${isComplete(held) ? '' : ' so far'}`;
}

function NoLines({ held, isSearch }: { held: Held; isSearch: boolean }): JSX.Element {
  if (!isSearch) return <Empty icon={ScrollText} title="Loading…" />;
  return isComplete(held) ? (
    <Empty icon={SearchX} title="No line matches" />
  ) : (
    <Empty icon={Search} title="Searching…" />
  );
}

function SearchBox({
  takesPatterns,
  onSearch,
}: {
  takesPatterns: boolean;
  onSearch(change: LineFilter): void;
}): JSX.Element {
  const [typed, setTyped] = useState<{ text: string; isPattern: boolean }>();
  const { text = '', isPattern = false } = typed ?? {};
  useEffect(() => {
    if (!typed) return;
    const change = isPattern ? { words: undefined, pattern: text } : { words: text.trim(), pattern: undefined };
    const timer = setTimeout(() => onSearch(change), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return (
    <>
      <input
        type="search"
        className="log-search"
        placeholder="Search the logs"
        aria-label="Search the logs"
        maxLength={LONGEST_SEARCH}
        spellCheck={false}
        value={text}
        onChange={({ target }) => setTyped({ text: target.value, isPattern })}
      />
      {takesPatterns && (
        <label title="Search with a regular expression">
          <input
            type="checkbox"
            checked={isPattern}
            onChange={({ target }) => setTyped({ text, isPattern: target.checked })}
          />
          Regex
        </label>
      )}
    </>
  );
}
