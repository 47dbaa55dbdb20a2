import './logs.css';
import { useVirtualizer } from '@tanstack/react-virtual';
import { ScrollText, SearchX } from 'lucide-react';
import { type JSX, useCallback, useEffect, useMemo, useRef, useState } from 'react';
import type { LogLine } from '../../core/findings/exhibits';
import { cite, useExhibits, useIncident } from '../incident/store';
import type { ViewProps } from '../incident/view-props';
import { fileName, nfName, plural } from '../shell/labels';
import { Empty, Scroll } from '../shell/parts';
import { spansDays, Time } from '../shell/time';

const LEVELS = { info: '', warning: 'WARN', error: 'ERROR', fatal: 'FATAL' } as const;

const keyOf = ({ file, line }: { file: string; line: number }): string => `${line} ${file}`;

function Lines({ lines, cited }: { lines: readonly LogLine[]; cited: ReadonlySet<string> }): JSX.Element {
  const open = useIncident(({ citation }) => (citation && 'line' in citation ? keyOf(citation) : undefined));
  const list = useRef<HTMLElement>(null);
  const rows = useVirtualizer({
    count: lines.length,
    getScrollElement: () => list.current,
    estimateSize: () => 22,
    getItemKey: useCallback((index: number) => keyOf(lines[index] as LogLine), [lines]),
    overscan: 12,
  });
  const dated = useMemo(() => spansDays(lines), [lines]);
  const opened = lines.findIndex((each) => keyOf(each) === open);
  const firstCited = lines.findIndex((each) => cited.has(keyOf(each)));
  useEffect(() => rows.scrollToIndex(Math.max(0, firstCited), { align: 'center' }), [rows, firstCited]);
  useEffect(() => (opened === -1 ? undefined : rows.scrollToIndex(opened)), [rows, opened]);
  return (
    <Scroll label="Log lines" ref={list}>
      <div className="log" style={{ height: rows.getTotalSize() }}>
        {rows.getVirtualItems().map(({ index, start }) => {
          const each = lines[index] as LogLine;
          const { file, line, text, from, time, element, level } = each;
          return (
            <button
              key={keyOf(each)}
              ref={rows.measureElement}
              data-index={index}
              type="button"
              className={`mono ${level} ${cited.has(keyOf(each)) ? 'cited' : ''}`}
              style={{ translate: `0 ${start}px` }}
              aria-pressed={index === opened}
              onClick={() => cite({ file, line, text })}
            >
              <Time at={time} precision={dated ? 'dated' : 'milli'} />
              <span className="clip">{element ? nfName(element) : fileName(file)}</span>
              <b>{LEVELS[level]}</b>
              <span className="clip">{text.slice(from)}</span>
            </button>
          );
        })}
      </div>
    </Scroll>
  );
}

/** Every log on one clock. */
export function Logs({ incident: { sources, root_cause } }: ViewProps): JSX.Element {
  const all = useExhibits()?.lines;
  const [text, setText] = useState('');
  const [element, setElement] = useState('');
  const [isLoudOnly, setLoudOnly] = useState(false);
  const cited = useMemo(
    () => new Set(root_cause?.citations.flatMap((each) => ('line' in each ? keyOf(each) : []))),
    [root_cause],
  );
  const lines = useMemo(() => {
    const words = text.toLowerCase().split(/\s+/).filter(Boolean);
    return (all ?? []).filter(
      (each) =>
        (!element || each.element === element) &&
        (!isLoudOnly || each.level !== 'info') &&
        words.every((word) => each.text.toLowerCase().includes(word) || each.subscriber?.includes(word)),
    );
  }, [all, text, element, isLoudOnly]);
  const total = sources.reduce((sum, source) => sum + (source.kind === 'log' ? source.lines : 0), 0);
  if (total === 0)
    return (
      <Empty icon={ScrollText} title="No logs">
        This incident rests on packets alone. Add the NFs' logs to read them here on the capture's clock.
      </Empty>
    );
  if (!all) return <Empty icon={ScrollText} title="Loading…" />;
  return (
    <>
      <div className="toolbar">
        <input
          type="search"
          className="log-search"
          placeholder="Search the logs"
          aria-label="Search the logs"
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <select
          className="compact"
          aria-label="Element"
          value={element}
          onChange={({ target }) => setElement(target.value)}
        >
          <option value="">Any element</option>
          {[...new Set(all.flatMap((each) => each.element ?? []))].sort().map((nf) => (
            <option key={nf} value={nf}>
              {nfName(nf)}
            </option>
          ))}
        </select>
        <label>
          <input type="checkbox" checked={isLoudOnly} onChange={({ target }) => setLoudOnly(target.checked)} />
          Warnings and errors
        </label>
        <small
          className="push clip"
          title={
            all.length < total * 0.9
              ? `The lines around the evidence were kept, of ${total.toLocaleString('en')} in all.`
              : undefined
          }
        >
          {plural(lines.length, 'line')}
          {all.length < total * 0.9 && ' of an excerpt'}
        </small>
      </div>
      {lines.length > 0 ? <Lines lines={lines} cited={cited} /> : <Empty icon={SearchX} title="No line matches" />}
    </>
  );
}
