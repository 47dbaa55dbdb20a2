// Secrets: those that a text gives away by itself, and those that are known from elsewhere.
import { credentialsIn } from './credentials';
import { LONG_NUMBER } from './identities';
import { namedSecretsIn, type Secrets } from './named-secrets';
import { isDistinctive } from './names';
import { Phrases } from './phrases';
import { type Claim, REMOVED, Redaction, removal } from './redaction';
import { serviceTokensIn } from './scanner';
import { plainSpelling } from './spelling';
import { secretCellsIn } from './tables';

function secretsIn(text: string): Secrets {
  const { values, lines } = namedSecretsIn(text);
  return {
    values: [...values, ...credentialsIn(text), ...serviceTokensIn(text)],
    lines: [...lines, ...secretCellsIn(text)],
  };
}

export function removalsIn(text: string): Claim[] {
  const { values, lines } = secretsIn(text);
  return [...values, ...lines].map((extent) => removal(...extent));
}

/** It has as many lines as the original. */
export function withoutSecrets(text: string): string {
  const redaction = new Redaction(text);
  redaction.take(removalsIn(redaction.rest));
  return redaction.result();
}

/** Removes the secrets that only their neighbours give away, as in the lines of a diff or the words of a command. */
export function withoutSharedSecrets(texts: readonly string[]): readonly string[] {
  const whole = texts.join('\n');
  const result = withoutSecrets(whole);
  if (result === whole) return texts;
  const lines = result.split('\n').values();
  return texts.map((text) => {
    const inRow = text
      .split('\n')
      .map(() => lines.next().value)
      .join('\n');
    // What shows by itself is left for later, where a hash and a file's name have rules of their own.
    return inRow === text || withoutSecrets(text) === inRow ? text : inRow;
  });
}

/** A secret that had its name beside it once is known where it stands alone. */
export class KnownSecrets {
  private readonly phrases = new Phrases();

  in(text: string): Claim[] {
    return this.phrases.in(text);
  }

  /** A bare value may have taken the rest of its line with it, so only its first word is surely secret. */
  add(secret: string): void {
    const word = /\S+/.exec(secret)?.[0] ?? '';
    const parts = word.split(/[^a-z\d]+/i).filter((part) => isDistinctive(part) && !/^(?:0x)?[\da-f]+$/i.test(part));
    for (const phrase of parts.length > 0 ? [word, ...parts] : []) this.phrases.add(phrase, REMOVED);
  }

  addFrom(original: string): void {
    const { text } = plainSpelling(original);
    const { values, lines } = secretsIn(text);
    for (const extent of values) this.add(text.slice(...extent));
    for (const line of lines.map((extent) => text.slice(...extent).trim())) {
      this.add(line);
      if (line.length >= LONG_NUMBER && !/: |:$/.test(line)) this.phrases.add(line, REMOVED);
    }
  }
}
