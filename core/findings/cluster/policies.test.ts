import { expect, it } from 'vitest';
import { Namespace } from './objects';
import { policyStatements } from './policies';

const only = (nf) => ({ matchLabels: { app: nf } });
const workload = (nf, name = nf, volumes = []) => ({
  kind: 'Deployment',
  metadata: { name },
  spec: {
    selector: only(name),
    template: {
      metadata: { labels: { app: name } },
      spec: { volumes, containers: [{ name: nf, ports: [{ name: 'sbi', containerPort: 7777 }] }] },
    },
  },
});
const CORE = [
  ...['smf', 'upf', 'nrf'].map((nf) => workload(nf)),
  workload('amf', 'amf', [{ configMap: { name: 'amf' } }]),
  { kind: 'Pod', metadata: { labels: { app: 'amf' } }, status: { podIP: '10.1.0.5' } },
];
const into = (nf, ...ingress) => ({ podSelector: only(nf), policyTypes: ['Ingress'], ingress });
const from = (nf) => ({ from: [{ podSelector: only(nf) }] });
const SCP = [
  workload('scp'),
  { kind: 'ConfigMap', metadata: { name: 'amf' }, data: { 'amf.yaml': 'client:\n  scp:\n' } },
];

it.each([
  ['a rule for the caller', [into('smf', from('amf'))], [], []],
  ['no rule at all', [into('smf')], [], [['AMF to SMF', 'p0']]],
  ['the wrong port', [into('smf', { ports: [{ port: 9090 }] })], [], [['AMF to SMF', 'p0']]],
  ['a named port', [into('smf', { ports: [{ port: 'sbi' }] })], [], []],
  ['a range of ports', [into('smf', { ports: [{ port: 7000, endPort: 8000 }] })], [], []],
  ['TCP where PFCP needs UDP', [into('upf', { ports: [{ port: 8805 }] })], [], [['SMF to UPF', 'p0']]],
  ['a second policy that allows it', [into('smf'), into('smf', from('amf'))], [], []],
  [
    'two policies, of which deleting one is not enough',
    [into('smf'), into('smf', from('nrf'))],
    [],
    [['AMF to SMF', undefined]],
  ],
  [
    'an expression that leaves the caller out',
    [
      into('smf', {
        from: [{ podSelector: { matchExpressions: [{ key: 'app', operator: 'NotIn', values: ['amf'] }] } }],
      }),
    ],
    [],
    [['AMF to SMF', 'p0']],
  ],
  [
    'another namespace only',
    [into('smf', { from: [{ namespaceSelector: { matchLabels: { team: 'b' } } }] })],
    [],
    [['AMF to SMF', 'p0']],
  ],
  ['its own namespace', [into('smf', { from: [{ namespaceSelector: { matchLabels: { team: 'a' } } }] })], [], []],
  ["a block of addresses with the caller's", [into('smf', { from: [{ ipBlock: { cidr: '10.1.0.0/16' } }] })], [], []],
  [
    "a block of addresses but for the caller's",
    [into('smf', { from: [{ ipBlock: { cidr: '10.1.0.0/16', except: ['10.1.0.4/30'] } }] })],
    [],
    [['AMF to SMF', 'p0']],
  ],
  [
    "the caller's egress",
    [{ podSelector: only('amf'), policyTypes: ['Egress'], egress: [{ to: [{ podSelector: only('nrf') }] }] }],
    [],
    [['AMF to SMF', 'p0']],
  ],
  ['an SCP that the caller uses', [into('smf', from('scp'))], SCP, []],
  ['a second SMF that is open', [into('smf')], [workload('smf', 'smf-2')], []],
])('judges %s', (_, specs, more, blocked) => {
  const policies = specs.map((spec, at) => ({ kind: 'NetworkPolicy', metadata: { name: `p${at}` }, spec }));
  const statements = policyStatements(Namespace.parse({ items: [...CORE, ...more, ...policies] }), { team: 'a' });
  expect(statements.map(({ what }) => [what.path, what.policy])).toEqual(blocked);
});
