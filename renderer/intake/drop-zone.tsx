import './intake.css';
import { FileDown } from 'lucide-react';
import { type JSX, type ReactNode, useState } from 'react';
import { bridge } from '../shell/bridge';
import { useShell } from '../shell/store';
import { openPaths } from './store';

/** The whole window takes a drop. */
export function DropZone({ children }: { children: ReactNode }): JSX.Element {
  const [isOver, setOver] = useState(false);
  const target = useShell(({ preferences }) => preferences.target);
  const onDragOver = (event: React.DragEvent): void => {
    if (!event.dataTransfer.types.includes('Files')) return;
    event.preventDefault();
    setOver(true);
  };
  const onDrop = (event: React.DragEvent): void => {
    event.preventDefault();
    setOver(false);
    void openPaths([...event.dataTransfer.files].map((file) => bridge.pathOf(file)).filter(Boolean));
  };
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: Ctrl+O does the same from the keyboard.
    <div
      className="window"
      onDragEnter={onDragOver}
      onDragOver={onDragOver}
      onDragLeave={({ relatedTarget }) => relatedTarget === null && setOver(false)}
      onDrop={onDrop}
    >
      {children}
      {isOver && (
        <div className="drop-cover">
          <FileDown />
          <h2>Drop to triage</h2>
          <p>for the target {target}</p>
        </div>
      )}
    </div>
  );
}
