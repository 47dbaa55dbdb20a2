/** Numbers the few texts that many rows repeat, so that a column can hold them. 0 stands for none. */
export class Dictionary {
  /** For the manifest, and for `wordOf`. */
  readonly words: string[] = [];
  private readonly codes = new Map<string, number>();

  codeOf(word: string | undefined): number {
    if (word === undefined) return 0;
    let code = this.codes.get(word);
    if (code === undefined) {
      code = this.words.push(word);
      this.codes.set(word, code);
    }
    return code;
  }
}

export function wordOf(words: readonly string[], code: number): string | undefined {
  return code === 0 ? undefined : words[code - 1];
}
