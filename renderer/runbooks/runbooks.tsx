import './runbooks.css';
import { type JSX, useCallback, useEffect, useState } from 'react';
import type { Runbook } from '../../core/memory/runbook';
import { unlessDoubled } from '../settings/second-click';
import { ask } from '../shell/bridge';
import { fileName } from '../shell/labels';
import { Bullets, Problem, Scroll, Section } from '../shell/parts';
import { attempt, toast } from '../shell/store';

const SHELVES = [
  ['draft', 'Drafts, waiting for you'],
  ['operator', 'Yours'],
  ['shipped', 'Shipped with Dispatch'],
] as const;

function Pairs({ pairs }: { pairs: Readonly<Record<string, string>> }): JSX.Element {
  return (
    <pre className="block">
      {Object.entries(pairs)
        .map(([key, value]) => `${key}: ${value}`)
        .join('\n')}
    </pre>
  );
}

const DONE = { promote: 'Promoted', withdraw: 'Withdrew', discard: 'Discarded' } as const;
type Act = (verb: keyof typeof DONE) => void;

function DraftButtons({ act }: { act: Act }): JSX.Element {
  const [isDiscarding, setDiscarding] = useState(false);
  return (
    <>
      <div className="row">
        <button type="button" className="button primary" onClick={() => act('promote')}>
          Promote
        </button>
        <button
          type="button"
          className={`button ${isDiscarding ? 'danger' : ''}`}
          onClick={unlessDoubled(() => (isDiscarding ? act('discard') : setDiscarding(true)))}
          onBlur={() => setDiscarding(false)}
        >
          {isDiscarding ? 'Really discard' : 'Discard'}
        </button>
      </div>
      <small>
        Once promoted, it decides the proposal for incidents that match it, and each still needs approval. Discarding
        deletes the file.
      </small>
    </>
  );
}

function Detail({ runbook, act }: { runbook: Runbook; act: Act }): JSX.Element {
  const { title, path, origin, procedure, symptoms, steps, resolution, body } = runbook;
  return (
    <Scroll label="Runbook" className="stack">
      <header className="section">
        <h2>{title}</h2>
        <code className="soft">{path}</code>
        {origin === 'draft' && <DraftButtons act={act} />}
        {origin === 'operator' && (
          <div className="row">
            <button type="button" className="button" onClick={() => act('withdraw')}>
              Withdraw
            </button>
            <small>It becomes a draft, and decides no more proposals.</small>
          </div>
        )}
      </header>
      <Section title="Applies when all of these match">
        <Pairs pairs={{ procedure, ...symptoms }} />
      </Section>
      <Section title="Resolution">
        <Pairs pairs={{ action: resolution.action, ...resolution.args }} />
      </Section>
      {steps.length > 0 && (
        <Section title="Steps">
          <Bullets items={steps} />
        </Section>
      )}
      {body && (
        <Section title="Notes">
          {body.split(/\r?\n\r?\n/).map((paragraph) => (
            <p key={paragraph}>{paragraph}</p>
          ))}
        </Section>
      )}
    </Scroll>
  );
}

export function Runbooks(): JSX.Element {
  const [{ runbooks, problems }, setShelves] = useState<{ runbooks: Runbook[]; problems: string[] }>({
    runbooks: [],
    problems: [],
  });
  const [chosen, setChosen] = useState('');
  const load = useCallback(() => attempt(async () => setShelves(await ask('runbooks'))), []);
  useEffect(() => void load(), [load]);
  const shelves = SHELVES.map(([origin, title]) => ({
    title,
    own: runbooks.filter((each) => each.origin === origin),
  })).filter(({ own }) => own.length > 0);
  const current = runbooks.find(({ path }) => path === chosen) ?? shelves[0]?.own[0];
  const act = ({ path, title }: Runbook, verb: keyof typeof DONE): Promise<void> =>
    attempt(async () => {
      const moved = await ask(verb, { name: fileName(path) });
      toast(`${DONE[verb]} “${title}”.`);
      await load();
      setChosen(moved ?? '');
    });
  return (
    <div className="runbooks">
      <Scroll label="Runbooks" className="stack">
        <h1>Runbooks</h1>
        {problems.map((problem) => (
          <Problem key={problem}>{problem}</Problem>
        ))}
        {shelves.map(({ title, own }) => (
          <Section key={title} title={title}>
            <div>
              {own.map((runbook) => (
                <button
                  key={runbook.path}
                  type="button"
                  className="shelved clip"
                  aria-pressed={runbook === current}
                  onClick={() => setChosen(runbook.path)}
                >
                  {runbook.title}
                </button>
              ))}
            </div>
          </Section>
        ))}
      </Scroll>
      {current && <Detail key={current.path} runbook={current} act={(verb) => void act(current, verb)} />}
    </div>
  );
}
