import { printable } from '../wording';

/** What comes from a packet or a log must not move the cursor or recolour the terminal. */
function safe(text: string): string {
  return text.split(/\r?\n/).map(printable).join('\n');
}

export function print(text: string): void {
  process.stdout.write(`${safe(text)}\n`);
}

export function printJson(value: unknown, indent: number | undefined = 2): void {
  process.stdout.write(`${JSON.stringify(value, null, indent)}\n`);
}

export function note(text: string): void {
  process.stderr.write(`${safe(text)}\n`);
}

/** A command's output, as it comes. */
export function relay(text: string): void {
  process.stdout.write(safe(text));
}

export function columns(rows: readonly (readonly string[])[]): string {
  const widths = (rows[0] ?? []).map((_, at) => rows.reduce((most, row) => Math.max(most, row[at]?.length ?? 0), 0));
  return rows
    .map((row) =>
      row
        .map((cell, at) => cell.padEnd(widths[at] ?? 0))
        .join('  ')
        .trimEnd(),
    )
    .join('\n');
}

/** Waits for the reader. False once it has seen enough, as `head` does. */
export function isTaken(text: string): Promise<boolean> {
  return new Promise((resolve) => process.stdout.write(text, (error) => resolve(!error)));
}
