// A model suggests kubectl lines. None is ever run: each is parsed, and what survives is rendered afresh as a typed action.
import { parseArgs } from 'node:util';
import { parse } from 'shell-quote';
import { parse as parseYaml } from 'yaml';
import type { Choice } from './proposal';
import type { Cluster } from './target';

export type Classed =
  | { readonly class: 'action'; readonly choice: Choice }
  /** `args` are given where it may be run as a tool. */
  | { readonly class: 'skipped_diagnostic'; readonly reason: string; readonly args?: string[] }
  | { readonly class: 'blocked_dangerous' | 'blocked' | 'refused'; readonly reason: string };

type Scope = Pick<Cluster, 'namespace' | 'context'>;

const text = { type: 'string', multiple: true } as const;
const flag = { type: 'boolean' } as const;
const OPTIONS = {
  namespace: { ...text, short: 'n' },
  context: text,
  output: { ...text, short: 'o' },
  selector: { ...text, short: 'l' },
  container: { ...text, short: 'c' },
  patch: { ...text, short: 'p' },
  containers: text,
  type: text,
  replicas: text,
  tail: text,
  since: text,
  'sort-by': text,
  'field-selector': text,
  'to-revision': text,
  'from-literal': text,
  'show-labels': flag,
  'all-containers': flag,
  previous: flag,
  'ignore-not-found': flag,
} as const;
type Values = ReturnType<typeof parseArgs<{ options: typeof OPTIONS }>>['values'];

const ELSEWHERE =
  /^(-A$|-s|--(all-namespaces|server|cluster|kubeconfig|kuberc|user|username|password|token|as|as-\w+|client-\w+|certificate-authority|insecure-skip-tls-verify|tls-server-name)(=|$))/;
const WIPES = /^(ns|namespaces?|no|nodes?|pvc?|persistentvolume\w*|crds?|customresource\w*|all)(\/|,|$)/i;
const READING = ['get', 'describe', 'logs', 'top', 'explain', 'events'];
const KINDS: readonly (readonly [kind: string, spelling: RegExp])[] = [
  ['deployment', /^deploy(ments?)?(\.apps)?$/i],
  ['configmap', /^(cm|configmaps?)$/i],
  ['networkpolicy', /^(netpol|networkpolic(y|ies))(\.networking\.k8s\.io)?$/i],
];
/** Namespaced kinds that hold no secrets of their own. */
const READABLE =
  /^(all|po|pods?|deploy(ments?)?|rs|replicasets?|sts|statefulsets?|ds|daemonsets?|svc|services?|ep|endpoints|endpointslices?|cm|configmaps?|netpol|networkpolic(y|ies)|ev|events?|jobs?|pvc|hpa)$/i;
const READ_FLAGS = [
  'output',
  'selector',
  'container',
  'tail',
  'since',
  'sort-by',
  'field-selector',
  'show-labels',
  'all-containers',
  'previous',
];

const blocked = (reason: string): Classed => ({ class: 'blocked', reason });

export function classify(line: string, scope: Scope): Classed {
  const bare = line.trim().replace(/^`([^`]*)`$/, '$1');
  const unquoted = bare.replace(/"(?:[^"\\]|\\.)*"|'[^']*'/g, (quoted) =>
    quoted.startsWith('"') ? (quoted.match(/[$`]/)?.[0] ?? '') : '',
  );
  if (/[;&|<>`$()\n\r]/.test(unquoted)) return { class: 'blocked_dangerous', reason: 'it uses shell syntax' };
  if (/['"]/.test(unquoted)) return blocked('a quote is not closed');
  const [program, ...words] = parse(bare).flatMap((word) =>
    typeof word === 'string' ? word : 'pattern' in word ? word.pattern : [],
  );
  if (program !== 'kubectl')
    return /^(sudo|rm|dd|mkfs\S*|curl|wget|sh|bash|shred)$/.test(program ?? '')
      ? { class: 'blocked_dangerous', reason: `it runs ${program}` }
      : blocked('it is not a kubectl command');
  const { values, positionals, tokens } = parseArgs({
    args: words,
    options: OPTIONS,
    strict: false,
    allowPositionals: true,
    tokens: true,
  });
  const given = tokens.filter((token) => token.kind === 'option');
  const [verb = '', ...rest] = positionals;
  if (verb === 'drain' || (verb === 'delete' && (rest.some((word) => WIPES.test(word)) || 'all' in values)))
    return { class: 'blocked_dangerous', reason: 'it wipes more than one object' };
  const strays = given.some(({ name, rawName, value = '' }) =>
    name === 'namespace' || name === 'context' ? value.replace(/^=/, '') !== scope[name] : ELSEWHERE.test(rawName),
  );
  if (strays) return { class: 'refused', reason: 'it names another namespace, context, server or user' };
  const own = given.filter(({ name }) => name !== 'namespace' && name !== 'context');
  // kubectl reads -p=x as -p x.
  for (const { name, rawName, value } of own)
    if (!rawName.startsWith('--') && value?.startsWith('=')) Object.assign(values, { [name]: [value.slice(1)] });
  const names = own.map(({ name }) => name);
  if (
    names.some((name) => ['w', 'watch', 'watch-only', 'follow'].includes(name)) ||
    (verb === 'logs' && names.includes('f'))
  )
    return blocked('it never ends');
  if (READING.includes(verb) || (verb === 'rollout' && ['status', 'history'].includes(rest[0] ?? ''))) {
    return {
      class: 'skipped_diagnostic',
      reason: 'it only reads',
      args: readArguments(verb, rest, names, values as Values),
    };
  }
  if (
    tokens.some(({ kind }) => kind === 'option-terminator') ||
    own.some(({ name, value }) => Reflect.get(OPTIONS, name)?.type === 'string' && value === undefined)
  )
    return blocked('its flags cannot be read');
  const known = typed(verb, rest, values as Values);
  if (!known) return blocked('it is not on the list of what may be proposed');
  const [choice, ...allowed] = known;
  const extra = own.find(({ name }) => !allowed.includes(name));
  return extra ? blocked(`${extra.rawName} is not allowed there`) : { class: 'action', choice };
}

function readArguments(
  verb: string,
  rest: readonly string[],
  names: readonly string[],
  values: Values,
): string[] | undefined {
  const kinds =
    verb === 'logs' || verb === 'events'
      ? []
      : rest
          .filter((word, at) => at === 0 || word.includes('/'))
          .flatMap((word) => word.split('/')[0]?.split(',') ?? []);
  const isSafe =
    verb !== 'rollout' &&
    kinds.every((kind) => READABLE.test(kind)) &&
    rest.every((word) => /^\w[\w.,/-]*$/.test(word)) &&
    names.every((name) => READ_FLAGS.includes(name)) &&
    // A template could print a value without the name that marks it as a secret.
    (values.output ?? []).every((format) => /^(wide|yaml|json|name)$/.test(format));
  const flags = names.flatMap((name) => [Reflect.get(values, name)].flat().map((value) => `--${name}=${value}`));
  return isSafe ? [verb, ...rest, ...new Set(flags)] : undefined;
}

/** The action, and the flags that it takes. */
function typed(verb: string, words: readonly string[], values: Values): [Choice, ...string[]] | undefined {
  const hasSubcommand = verb === 'rollout' || verb === 'set';
  const [first = '', ...others] = words.slice(Number(hasSubcommand));
  const [spelling = '', name = '', ...more] = first.includes('/')
    ? [...first.split('/'), ...others]
    : [first, ...others];
  const [kind] = KINDS.find(([, pattern]) => pattern.test(spelling)) ?? [];
  const pair = (word: string): [string, string] | undefined =>
    word.includes('=') ? [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)] : undefined;
  const [key, value = ''] = (more.length === 1 && pair(more[0] ?? '')) || [];
  const choose = (
    action: string,
    args: Record<string, string | undefined>,
    ...flags: string[]
  ): [Choice, ...string[]] => [
    {
      action,
      args: Object.fromEntries(
        Object.entries({ [kind ?? '']: name, ...args }).filter(
          (entry): entry is [string, string] => entry[1] !== undefined,
        ),
      ),
    },
    ...flags,
  ];
  const patch = (): Record<string, string | undefined> => ({
    type: values.type?.at(-1) ?? 'strategic',
    patch: asJson(values.patch?.at(-1) ?? ''),
  });
  const what = `${verb}${hasSubcommand ? ` ${words[0]}` : ''} ${kind}`;
  if (what === 'set image deployment' && key) return choose('set_image', { container: key, image: value });
  if (what === 'set env deployment' && key)
    return choose(
      'set_env',
      { container: (values.containers ?? values.container)?.at(-1) ?? '*', name: key, value },
      'containers',
      'container',
    );
  if (more.length > 0 || name === '') return undefined;
  switch (what) {
    case 'scale deployment':
      return choose('scale_deployment', { replicas: values.replicas?.at(-1) }, 'replicas');
    case 'rollout restart deployment':
      return choose('rollout_restart', {});
    case 'rollout undo deployment':
      return choose('rollout_undo', { revision: values['to-revision']?.at(-1) }, 'to-revision');
    case 'patch deployment':
    case 'patch configmap':
      return choose(`patch_${kind}`, patch(), 'type', 'patch');
    case 'create configmap':
      return choose(
        'create_configmap',
        {
          data: JSON.stringify(
            Object.fromEntries((values['from-literal'] ?? []).map((each) => pair(each) ?? ['', ''])),
          ),
        },
        'from-literal',
      );
    case 'delete networkpolicy':
      return choose('delete_networkpolicy', {}, 'ignore-not-found');
    default:
      return undefined;
  }
}

/** kubectl takes a patch as YAML too. */
function asJson(patch: string): string {
  try {
    return JSON.stringify(parseYaml(patch, { logLevel: 'error' }));
  } catch {
    return patch;
  }
}
