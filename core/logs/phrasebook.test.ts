import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseRegExpLiteral } from '@eslint-community/regexpp';
import { describe, expect, it } from 'vitest';
import { ROOT } from '../../e2e/support/recordings';
import { anchorsOf } from './anchors';
import { LineParser } from './line-parser';
import { textOf } from './lines';
import { loosened } from './loosened';
import { Candidate, PHRASES, Phrasebook } from './phrasebook';
import { readLine } from './reading';

const phrases = PHRASES.filter(({ id }) => !id.startsWith('level.'));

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

it.each([
  [/fault/, ['a Fault', 'fault:'], ['default', 'faulty']],
  [/SubscriberData no data/, ['Subscriber Data  no data', 'SUBSCRIBER_DATA_NO_DATA'], ['Subscriber Data has no data']],
  [/^Cause\[(\d+)\] +x/, ['Cause [7]  x'], ['Cause[7]x', 'a Cause[7] x']],
])('%s is taken loosely', (pattern, same, other) => {
  const matches = (text) => loosened(pattern).test(text);
  expect([...same, ...other].filter(matches)).toEqual(same);
});

/** A line of each program around a message, at info level and above it. */
const LINES = {
  open5gs: (text, at) => `01/02 03:04:05.678: [amf] ${['INFO', 'ERROR'][at]}: ${text}`,
  free5gc: (text, at) => `2026-01-02T03:04:05Z [${['INFO', 'ERRO', 'FATA'][at]}][AMF][Gmm] ${text}`,
  sdcore: (text, at) => `2026-01-02T03:04:05.678Z\t${['INFO', 'ERROR'][at]}\ta/b.go:1\t${text}\t{"component": "SMF"}`,
  ella: (msg, at) => JSON.stringify({ level: ['info', 'error'][at], ts: '2026-01-02T03:04:05.678Z', msg }),
  oai: (text, at) => `[2026-01-02 03:04:05.678] [smf_app] [${['info', 'error'][at]}] ${text}`,
  'oai-ran': (text) => `[NGAP]   ${text}`,
  packetrusher: (text, at) => `${['INFO', 'ERRO'][at]}[0001] [UE][NAS] ${text}`,
  srsran: (text, at) => `2026-01-02T03:04:05.678901 [NGAP    ] [${'IE'[at]}] ${text}`,
  ueransim: (text, at) => `[2026-01-02 03:04:05.678] [nas] [${['info', 'error'][at]}] ${text}`,
};

describe('each phrase', () => {
  it('has an id of its own, says where it was seen, and has words to be looked up by', () => {
    expect(new Set(phrases.map(({ id }) => id)).size).toBe(phrases.length);
    expect(phrases.filter(({ seen }) => !/\w\w/.test(seen))).toEqual([]);
    expect(phrases.filter((phrase) => Candidate.of(phrase).anchors.includes(''))).toEqual([]);
  });

  it('has a sample for each of its alternatives', () => {
    const unsampled = phrases.flatMap(({ id, match, samples }) =>
      parseRegExpLiteral(match)
        .pattern.alternatives.filter(({ raw }) => !samples.some((sample) => loosened(new RegExp(raw)).test(sample)))
        .map(({ raw }) => `${id}: ${raw}`),
    );
    expect(unsampled).toEqual([]);
  });

  it("is what its samples mean, as its program's lines, and with a space more", () => {
    const misread = phrases.flatMap(({ id, samples, quiet, onlyAt }) => {
      const around = LINES[id.split('.')[0]] ?? (onlyAt && onlyAt !== 'none' ? LINES.free5gc : (text) => text);
      const spaced = samples.map((sample) => sample.replace(/(?<=[a-z]) (?=[a-z])/i, '  '));
      return [...samples, ...spaced]
        .map((sample) => around(sample, onlyAt === 'fatal' ? 2 : quiet ? 0 : 1))
        .map((line) => [id, readLine(line, new LineParser()).meaning?.phrase.id, line])
        .filter(([wanted, read]) => read !== wanted);
    });
    expect(misread).toEqual([]);
  });
});

it('offers every phrase that matches a line, in order, and few that do not', () => {
  const [book, parser] = [new Phrasebook(phrases), new LineParser()];
  const lines = globSync(join(ROOT, 'e2e/{faults,reports}/**/*.log')).flatMap((path) =>
    readFileSync(path, 'utf8').split('\n'),
  );
  const messages = lines.map((line) => parser.parse(textOf(line))).map(({ entry, text }) => entry?.text ?? text);
  const texts = new Map(messages.map((text) => [text.replace(/[\da-f-]{4,}/g, ''), text])).values();
  const tried = [];
  for (const text of [...texts, ...phrases.flatMap(({ samples }) => samples)]) {
    const [candidates, matches] = [book.candidatesFor(text), ({ pattern }) => pattern.test(text)];
    const wanted = phrases.map(Candidate.of).filter(matches);
    expect(candidates.filter(matches), text).toEqual(wanted);
    if (wanted.length > 0) expect(book.mayKnow(text), text).toBe(true);
    tried.push(candidates.length);
  }
  expect(tried.reduce((a, b) => a + b) / tried.length).toBeLessThan(phrases.length / 20);
});
