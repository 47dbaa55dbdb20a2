import type { JSX } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { showTab, tabsOf, useIncident } from './store';

export function Tabs(): JSX.Element {
  const [tab, incident, reading] = useIncident(useShallow((view) => [view.tab, view.incident, view.reading] as const));
  const tabs = tabsOf({ incident, reading });
  const onKeyDown = ({ key }: React.KeyboardEvent): void => {
    const by = key === 'ArrowRight' ? 1 : key === 'ArrowLeft' ? -1 : 0;
    const next = by === 0 ? undefined : tabs.at((tabs.findIndex(({ id }) => id === tab) + by) % tabs.length);
    if (!next) return;
    showTab(next.id);
    document.getElementById(`tab-${next.id}`)?.focus();
  };
  return (
    <div className="tabs" role="tablist" aria-label="Views" onKeyDown={onKeyDown}>
      {tabs.map(({ id, label }) => (
        <button
          key={id}
          id={`tab-${id}`}
          type="button"
          role="tab"
          aria-selected={id === tab}
          tabIndex={id === tab ? 0 : -1}
          onClick={() => showTab(id)}
        >
          {label}
          {id === 'evidence' && <small className="number">{incident?.evidence.length}</small>}
        </button>
      ))}
    </div>
  );
}
