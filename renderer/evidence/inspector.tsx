import { Copy, ExternalLink, X } from 'lucide-react';
import type { JSX } from 'react';
import type { Citation } from '../../core/findings/citation';
import type { FrameExhibit } from '../../core/findings/exhibits';
import { cite, useExhibits, useIncident } from '../incident/store';
import { LineInContext } from '../logs/line-in-context';
import { ask } from '../shell/bridge';
import { IconButton, keyed, Scroll } from '../shell/parts';
import { attempt, copy } from '../shell/store';
import { Time } from '../shell/time';

const ROW_BYTES = 16;

function hexDump(base64: string): string {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  return Array.from({ length: Math.ceil(bytes.length / ROW_BYTES) }, (_, row) => {
    const own = [...bytes.subarray(row * ROW_BYTES, (row + 1) * ROW_BYTES)];
    const hex = own.map((byte, at) => `${byte.toString(16).padStart(2, '0')}${at % 2 ? ' ' : ''}`).join('');
    const text = own.map((byte) => (byte > 31 && byte < 127 ? String.fromCharCode(byte) : '·')).join('');
    return `${(row * ROW_BYTES).toString(16).padStart(4, '0')}  ${hex.padEnd(40)} ${text}`;
  }).join('\n');
}

function Frame({ frame: { layers, bytes } }: { frame: FrameExhibit }): JSX.Element {
  return (
    <Scroll label="Decoded frame" className="frame">
      <div>
        {keyed(layers).map(([key, { name, fields, body }]) => (
          <div key={key} className="layer">
            <strong>{name}</strong>
            <dl>
              {keyed(fields).map(([at, [field, value]]) => (
                <div key={at}>
                  <dt>{field}</dt>
                  <dd className="mono">{value}</dd>
                </div>
              ))}
            </dl>
            {body && <pre>{body}</pre>}
          </div>
        ))}
      </div>
      {bytes === undefined ? (
        <small>A masked export holds no packet bytes.</small>
      ) : (
        <pre className="hex">{hexDump(bytes)}</pre>
      )}
    </Scroll>
  );
}

function Action({
  icon: Icon,
  label,
  onClick,
}: {
  icon: typeof Copy;
  label: string;
  onClick: () => void;
}): JSX.Element {
  return (
    <button type="button" className="button small" onClick={onClick}>
      <Icon />
      {label}
    </button>
  );
}

function Opened({ citation }: { citation: Citation }): JSX.Element {
  const exhibits = useExhibits();
  const { id, replay } = useIncident();
  const close = <IconButton icon={X} label="Close the inspector" onClick={() => cite(null)} />;
  if ('frame' in citation) {
    const { file, frame: number } = citation;
    const frame = exhibits?.frames.find((each) => each.file === file && each.frame === number);
    const filter = `frame.number == ${number}`;
    const open = (): Promise<void> =>
      attempt(() =>
        ask('wireshark', { of: id === null ? { replay: replay?.path ?? '' } : { id }, file, frame: number }),
      );
    return (
      <>
        <header>
          <strong className="clip" title={file}>{`Frame ${number} of ${file}`}</strong>
          {frame && (
            <small>
              <Time at={frame.time} precision="milli" />
            </small>
          )}
          <span className="push" />
          <Action icon={Copy} label="Copy filter" onClick={() => copy(filter, `the display filter ${filter}`)} />
          {frame?.bytes !== undefined && <Action icon={ExternalLink} label="Open in Wireshark" onClick={open} />}
          {close}
        </header>
        {frame ? (
          <Frame frame={frame} />
        ) : (
          <p className="plain soft">
            {exhibits ? 'This frame came from a stub, so there is no packet to show.' : 'Loading…'}
          </p>
        )}
      </>
    );
  }
  if ('line' in citation) {
    const { file, line, text } = citation;
    return (
      <>
        <header>
          <strong className="clip" title={file}>{`Line ${line} of ${file}`}</strong>
          <span className="push" />
          <Action icon={Copy} label="Copy line" onClick={() => copy(text, 'the line')} />
          {close}
        </header>
        <LineInContext key={`${file} ${line}`} cited={citation} />
      </>
    );
  }
  return (
    <>
      <header>
        <strong className="clip">{'kpi' in citation ? 'Computed from the captures' : citation.command}</strong>
        <span className="push" />
        {close}
      </header>
      <Scroll label="Value">
        <pre className="plain">{'kpi' in citation ? `${citation.kpi} = ${citation.value}` : citation.text}</pre>
      </Scroll>
    </>
  );
}

/** The cited frame or line, from what is stored with the incident: the original files can be gone. */
export function Inspector(): JSX.Element | null {
  const citation = useIncident((view) => view.citation);
  return (
    citation && (
      <section className="inspector" aria-label="Inspector">
        <Opened citation={citation} />
      </section>
    )
  );
}
