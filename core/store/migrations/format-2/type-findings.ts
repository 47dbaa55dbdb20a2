// Format 1 kept a finding's details as a bag of strings, and every subscriber's name in every finding.
import { hash } from 'node:crypto';
import type { Stored } from '../step';

const yes = (value: unknown): true | undefined => Boolean(value) || undefined;
const numberIn = (text: string | undefined): number | undefined => {
  const digits = /\d+/.exec(text ?? '')?.[0];
  return digits === undefined ? undefined : Number(digits);
};
const listIn = (text: string | undefined): string[] => (text ? text.split(', ') : []);

function sliceIn(key: string | undefined): Stored {
  const [, sst, sd] = /^(\d+)(?:-([0-9a-f]+))?$/.exec(key ?? '') ?? [];
  return sst === undefined ? undefined : { sst: Number(sst), sd: sd && Number.parseInt(sd, 16) };
}

const slicesIn = (keys: string | undefined): Stored[] => listIn(keys).flatMap((key) => sliceIn(key) ?? []);
const slicesIfAny = (keys: string | undefined): Stored => (keys ? slicesIn(keys) : undefined);

function causeIn(label: string | undefined): Stored {
  const [, protocol, code] = /^(5GMM|5GSM|PFCP|HTTP) (\d+)$/.exec(label ?? '') ?? [];
  const [, group, name = ''] = /^NGAP ([^/]*)\/?(.*)/.exec(label ?? '') ?? [];
  return (
    (protocol && { protocol, code: Number(code) }) ||
    (group === undefined ? undefined : { protocol: 'NGAP', group, name })
  );
}

function suciKeyIn(text: string | undefined): Stored {
  const [, scheme, id] = /(\w), key (\d+)/.exec(text ?? '') ?? [];
  return scheme && { scheme: Number.parseInt(scheme, 16), id: Number(id) };
}

const errnoIn = (reason = ''): Stored =>
  (/in use/i.test(reason) && 'EADDRINUSE') || (/busy/i.test(reason) && 'EBUSY') || undefined;

/** Only a call on the wire had a `step`, or a plane with an entry that names its request. */
function callIn({ source, signal, entry, values }: Stored): Stored {
  if (source !== 'pcap' || !values.plane || entry.endsWith('answered nothing more on N2')) return undefined;
  const isItsFailure = ['unanswered', 'undelivered', 'refused', 'not-discovered'].includes(signal);
  const [, operation] =
    /(?:answered|answer|received|under) (.+?)(?: from the | with |: nothing| \(|$)/.exec(entry) ?? [];
  return {
    failure: isItsFailure ? signal : 'error',
    operation: signal === 'refused' && !values.reset ? undefined : operation,
    detail: values.detail,
    incidental: yes(values.incidental),
    registers: yes(values.step === 'profile'),
  };
}

/** The fields that have another name or type now. The other values keep theirs, and zod drops what a signal does not have. */
function detailsIn(old: Stored): Stored {
  const { signal, entry, values, cause, citations } = old;
  const [ms = 0, excess] = [citations[0].value, Number(values.excess_ms)];
  const [, completed = 0, attempts = 0, usual] = /\((\d+) of (\d+)\), against (?:([\d.]+)% in the)?/.exec(entry) ?? [];
  const [, what = 'process', state = 'stopped'] = /'s (.+?) is (.+)/.exec(entry) ?? [];
  const bySignal: Record<string, Stored> = {
    failed: { unanswered: yes(cause === 'unanswered'), challenge: causeIn(values.challenge) },
    'low-success': {
      attempts: Number(attempts),
      failures: Number(attempts) - Number(completed),
      baseline: usual ? Number(usual) / 100 : null,
    },
    slow: { statistic: entry.includes('(median)') ? 'median_ms' : 'p95_ms', ms, baseline_ms: ms - excess },
    benign: { reason: '' },
    'slice-refused': {
      requested: slicesIfAny(values.requested),
      subscribed: slicesIfAny(values.subscribed),
      served: slicesIfAny(values.gnb),
    },
    'plmn-foreign': { plmn: values.mcc && `${values.mcc}/${values.mnc?.replace(/^0(?=\d\d)/, '')}` },
    subscription: {
      slice: undefined,
      slices: slicesIn(values.slice),
      sessions:
        values.pairs === undefined
          ? undefined
          : listIn(values.pairs).map((pair) => ({ dnn: pair.split('@')[0], slice: sliceIn(pair.split('@')[1]) })),
    },
    offer: {
      slice: undefined,
      plmns: listIn(values.plmn),
      tacs: listIn(values.tac).map(Number),
      slices: slicesIn(values.slice),
      accepted: yes(values.accepted === 'yes'),
    },
    'capacity-reached': { limit: values.pool ?? (values.context && `${values.context}s`), host_lacks: values.reason },
    'config-invalid': {
      line: numberIn(values.line),
      outdated: yes(/value required|config version|change the configuration file/.test(entry)),
    },
    stopped: { what, state },
    'policy-blocks': { peers: values.peers?.split(' '), has_scp: yes(values.scp) },
    placeholder: { cause: undefined, label: cause, endpoints: values.endpoints && JSON.parse(values.endpoints) },
  };
  const isRegistration = signal === 'failed' && old.procedure === 'registration';
  return {
    cause: causeIn(cause),
    ...(isRegistration
      ? { slice: undefined, requested: slicesIfAny(values.slice) }
      : { slice: sliceIn(listIn(values.slice)[0]) }),
    port: numberIn(values.port),
    tac: numberIn(values.tac),
    revision: numberIn(values.revision),
    integrity: numberIn(values.integrity),
    ciphering: numberIn(values.ciphering),
    suci_key: suciKeyIn(values.suci_key),
    errno: errnoIn(values.reason),
    call: callIn(old),
    ...Object.fromEntries(['relayed', 'early', 'resync', 'unexplained'].map((name) => [name, yes(values[name])])),
    ...bySignal[signal],
  };
}

const idAt = (place: number): string =>
  String.fromCharCode(
    ...hash('sha256', `${place}`, 'buffer')
      .subarray(0, 8)
      .map((byte) => 97 + (byte % 26)),
  );

/** All but its `shares`, which need the other findings. */
export function typed(old: Stored, place: number): Stored {
  const { values, subscribers: _, spans: __, ...kept } = old;
  const [, writer, quote] = (old.source === 'log' && /^(.*?) log: (.*)/s.exec(old.entry)) || [];
  return {
    ...values,
    ...kept,
    ...detailsIn(old),
    id: idAt(place),
    quote,
    program: old.reporter ? undefined : writer,
    during: old.during.map(idAt),
  };
}
