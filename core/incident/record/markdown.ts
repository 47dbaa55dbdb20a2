import { printable } from '../../wording';

/** Text from a packet, a log or a person, made to stay text in Markdown, inside a table cell too. */
export function plain(text: string): string {
  return printable(text.replace(/\r?\n/g, ' '))
    .replace(/[\\`*<|~]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|&(?=[#\w]+;)|\](?=[([])|^\[/g, '\\$&')
    .replace(/^(\s*)([#>+=-]|\d+(?=[.)] ))/, (_, space, mark) =>
      /\d/.test(mark) ? `${space}${mark}\\` : `${space}\\${mark}`,
    );
}

/** A block that shows its lines exactly. The fence is longer than any in them. */
export function fenced(lines: readonly string[], language = 'text'): string {
  const text = lines
    .flatMap((line) => line.split(/\r?\n/))
    .map((line) => line.split('\t').map(printable).join('\t'))
    .join('\n');
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}${language}\n${text}\n${fence}`;
}

export function bullets(items: readonly string[]): string {
  return items.map((item) => `- ${item}`).join('\n');
}

export function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  return [head, head.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** Paragraphs, leaving out the empty ones. */
export function blocks(...parts: readonly (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

export function labelled(label: string, items: readonly string[]): string {
  return items.length === 0 ? '' : `${label}:\n\n${bullets(items)}`;
}

/** The text under each second-level heading that is not inside a fence. */
export function sectionsOf(markdown: string): { heading: string; text: string }[] {
  const sections: { heading: string; text: string }[] = [];
  let fence = '';
  for (const line of markdown.split(/\r?\n/).map((each) => each.replace(/[ \t]+$/, ''))) {
    const run = /^`{3,}/.exec(line)?.[0];
    if (run && fence === '') fence = run;
    else if (run && line === fence) fence = '';
    const last = sections.at(-1);
    if (fence === '' && line.startsWith('## ')) sections.push({ heading: line.slice(3), text: '' });
    else if (last && line !== '') last.text += `${line}\n`;
  }
  return sections;
}
