import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { ROOT } from '../../e2e/support/recordings';
import { anchorsOf } from './anchors';
import { LineParser } from './line-parser';
import { textOf } from './lines';
import { PHRASES, Phrasebook } from './phrasebook';

it.each([
  [/^Registration reject \[(\d+)/, ['Registration reject [']],
  [/No (?:UPF|suitable)|timed? out/, ['No ', 'time']],
  [/colou?red text/, ['red text']],
  [/(?:abc)*d/, ['d']],
  [/(?:abc)+d/, ['abc']],
  [/x(?!forbidden)/, ['x']],
  [/long|\d+/, ['']],
  [/(?i:shout)x/, ['x']],
])('%s cannot match without one of %j', (pattern, anchors) => {
  expect(anchorsOf(pattern, /[ -~]/)).toEqual(anchors);
});

it('offers every phrase that matches a line, in order, and few that do not', () => {
  const phrases = PHRASES.filter(({ match }) => match.source !== '.');
  const [book, parser] = [new Phrasebook(phrases), new LineParser()];
  const lines = globSync(join(ROOT, 'e2e/{faults,reports}/**/*.log')).flatMap((path) =>
    readFileSync(path, 'utf8').split('\n'),
  );
  const texts = new Set(lines.map((line) => parser.parse(textOf(line))).map(({ entry, text }) => entry?.text ?? text));
  const [known, tried] = [new Set(), []];
  for (const text of texts) {
    const [candidates, matches] = [book.candidatesFor(text), ({ match }) => match.test(text)];
    const wanted = phrases.filter(matches);
    expect([...new Set(candidates)].filter(matches), text).toEqual(wanted);
    if (wanted.length > 0) expect(book.mayKnow(text), text).toBe(true);
    for (const phrase of wanted) known.add(phrase);
    tried.push(candidates.length);
  }
  expect(known.size).toBeGreaterThan(80);
  expect(tried.reduce((a, b) => a + b) / tried.length).toBeLessThan(phrases.length / 20);
});
