import { expect, it } from 'vitest';
import { NO_KPIS } from '../flows/kpis';
import { resolves } from './resolution';

const sources = [
  { kind: 'capture', name: 'n2.pcap', frames: 10 },
  { kind: 'log', name: 'amf.log', lines: 20 },
];
const kpis = { ...NO_KPIS, hops: { udm: { samples: 5, median_ms: 3, p95_ms: 8 } } };
const REAL = [
  { file: 'n2.pcap', frame: 10 },
  { file: 'amf.log', line: 20, text: '' },
  { kpi: 'hops.udm.p95_ms', value: 8 },
  { command: 'kubectl get pods', text: '' },
];

it('passes what was really read or measured', () => {
  expect(resolves(REAL, sources, kpis)).toBe(true);
});

it.each([
  { file: 'n2.pcap', frame: 11 },
  { file: 'n4.pcap', frame: 1 },
  { file: 'amf.log', frame: 1 },
  { file: 'amf.log', line: 21, text: '' },
  { file: 'smf.log', line: 1, text: '' },
  { file: 'n2.pcap', line: 1, text: '' },
  { kpi: 'hops.udm.p95_ms', value: 3 },
  { kpi: 'hops.udr.p95_ms', value: 8 },
])('refuses %j, even among real ones', (citation) => {
  expect(resolves([...REAL, citation], sources, kpis)).toBe(false);
});

it('refuses a claim that cites nothing', () => {
  expect(resolves([], sources, kpis)).toBe(false);
});
