// A request that still waits for its target has stored nothing, so only the window that made it can stop it.

export class Waits {
  private readonly incidents = new Map<AbortController, string>();

  /** `work` can be stopped until it ends, or calls `release`. */
  async during<Result>(
    id: string,
    work: (signal: AbortSignal, release: () => void) => Promise<Result>,
  ): Promise<Result> {
    const wait = new AbortController();
    const release = (): void => void this.incidents.delete(wait);
    this.incidents.set(wait, id);
    try {
      return await work(wait.signal, release);
    } finally {
      release();
    }
  }

  /** False if nothing was waiting for that incident. */
  stop(id: string): boolean {
    const waits = [...this.incidents].filter(([, incident]) => incident === id);
    for (const [wait] of waits) wait.abort();
    return waits.length > 0;
  }
}
