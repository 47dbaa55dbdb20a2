import './settings.css';
import type { JSX } from 'react';
import type { Preferences } from '../../electron/contract';
import { Field } from '../shell/dialog';
import { Scroll, Section } from '../shell/parts';
import { prefer, useShell } from '../shell/store';
import { ModelSettings } from './model';
import { RelaySettings } from './relay';
import { AddTarget, Targets } from './targets';

export function Settings(): JSX.Element {
  const { preferences, home } = useShell();
  return (
    <Scroll label="Settings">
      <div className="page">
        <h1>Settings</h1>
        <Section title="Targets and their baselines">
          <Targets />
          <small>
            To give a target a baseline, triage healthy captures for it and choose “Use as this network's baseline”.
          </small>
        </Section>
        <Section title="Add a target">
          <AddTarget />
        </Section>
        <Section title="Alerts">
          <RelaySettings />
        </Section>
        <Section title="Language model">
          <ModelSettings />
        </Section>
        <Section title="Window">
          <div className="fields">
            <Field label="Theme">
              <select
                value={preferences.theme}
                onChange={({ target }) => prefer({ theme: target.value as Preferences['theme'] })}
              >
                <option value="system">As the system</option>
                <option value="dark">Dark</option>
                <option value="light">Light</option>
              </select>
            </Field>
            <Field label="Times">
              <select
                value={preferences.clock}
                onChange={({ target }) => prefer({ clock: target.value as Preferences['clock'] })}
              >
                <option value="utc">UTC</option>
                <option value="local">Local time</option>
              </select>
            </Field>
          </div>
        </Section>
        <Section title="Data folder">
          <code>{home}</code>
        </Section>
      </div>
    </Scroll>
  );
}
