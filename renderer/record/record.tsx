import './record.css';
import { Copy } from 'lucide-react';
import { type JSX, useEffect, useState } from 'react';
import { useIncident } from '../incident/store';
import type { ViewProps } from '../incident/view-props';
import { ask } from '../shell/bridge';
import { Scroll } from '../shell/parts';
import { attempt, copy } from '../shell/store';

/** The core renders the Markdown, with HTML, links and images turned off. */
export function Rendered({ label, html }: { label: string; html: string }): JSX.Element {
  return (
    <Scroll label={label}>
      <div className="record" dangerouslySetInnerHTML={{ __html: html }} />
    </Scroll>
  );
}

export function RecordView({ incident }: ViewProps): JSX.Element {
  const replay = useIncident((view) => view.replay?.path);
  const [record, setRecord] = useState({ markdown: '', html: '' });
  useEffect(
    () => void attempt(async () => setRecord(await ask('record', replay ? { replay } : { id: incident.incident_id }))),
    [incident, replay],
  );
  return (
    <>
      <div className="toolbar">
        <code className="soft clip">{incident.record_path}</code>
        <button
          type="button"
          className="button small push"
          onClick={() => copy(record.markdown, 'the record, with its identities unmasked')}
        >
          <Copy />
          Copy as Markdown
        </button>
      </div>
      <Rendered label="Record" html={record.html} />
    </>
  );
}
