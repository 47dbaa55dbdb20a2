// Judge the evidence before the network: what is wrong with the captures themselves.
import type { CaptureSummary } from '../../capture/capture-set';
import type { Origin } from '../../capture/packet';
import type { Flows } from '../../flows/flows';
import { counted, listed, unique } from '../../wording';
import type { Defect } from '../facts';

const where = ({ file, frame }: Origin): string => `${file} frame ${frame}`;

/** Past this share of a plane, a whole failed procedure may be among what is missing. */
const MOST_MISSED = 0.01;

/** Below this share, they are TCP's own probes, which look the same. */
const FEWEST_COPIES = 0.05;

/** Of a file that holds only N3, the headers are enough. */
export const mayCutSignalling = ({ snappedFrames, traffic }: CaptureSummary): boolean =>
  snappedFrames > 0 &&
  !(traffic.some(([name]) => name === 'GTP-U') && traffic.every(([name]) => /^(GTP-U|ARP|ICMP)/.test(name)));

/** The worst of them. */
export function defectOf({
  quality: { n2, isSbiWhole, isSbiPartlyHidden },
  messages,
  captures,
}: Flows): Defect | undefined {
  if (n2.oneWay.length > 0) return 'one-way';
  const isSnapped = captures.some(mayCutSignalling);
  if (n2.unread.length > 0 || (isSnapped && messages.n2 === 0 && messages.n4 + messages.sbi > 0)) return 'snapped';
  if (isSbiPartlyHidden && n2.missed.length === 0) return 'partly-hidden';
  return n2.missed.length > 0 || !isSbiWhole ? 'lossy' : undefined;
}

/** Why the captures cannot show that all is well, whatever they do show. */
export function describeBlindness(flows: Flows): string | undefined {
  const [absent] = flows.quality.n2.oneWay;
  if (absent) {
    const whose = absent.fromAmf ? `the AMF sends to the gNB ${absent.gnb}` : `the gNB ${absent.gnb} sends`;
    return `Only one direction of N2 was captured: nothing is seen of what ${whose} (${where(absent.origin)}). Capture both, as with tcpdump -i any.`;
  }
  if (defectOf(flows) === 'snapped')
    return 'The snap length cut the signalling short, so a refusal would not show. Capture again with tcpdump -s 0.';
  if (flows.messages.n2 === 0 && flows.quality.isSbiPartlyHidden)
    return 'TLS hides a part of SBI, and a failure may lie there. Add the key logs of those NFs, or N2.';
  if (lacksMuchOfN2(flows)) return tooLittleOf('N2');
  return lacksMuchOfSbi(flows) ? tooLittleOf('SBI') : undefined;
}

const tooLittleOf = (plane: string): string =>
  `The capture lacks too much of ${plane} to show that all is well. Capture again with a larger buffer, as with tcpdump -B 65536.`;

const isMuch = (lost: number, seen: number): boolean => lost > Math.max(1, seen * MOST_MISSED);

/**
 * A procedure that is missing whole takes a request and its answer with it, unless ciphering hides the answer anyway.
 * After the last message in view, nothing would show that the other direction lacks any.
 */
function lacksMuchOfN2({ quality: { n2 }, losses, recordings }: Flows): boolean {
  const isBothWays = new Set(n2.missed.map(({ fromAmf }) => fromAmf)).size > 1;
  const isAtEnd = recordings.length < 2 && n2.missed.some(({ origin }) => origin.time > n2.until);
  return (losses.cipheredMessages !== undefined || isBothWays || isAtEnd) && isMuch(n2.missed.length, n2.seen);
}

/** Where N2 goes on past the holes, it shows how the procedures ended. A snap length and a pause between recordings leave holes too. */
function lacksMuchOfSbi({ losses: { gaps }, quality: { n2 }, messages, captures, recordings }: Flows): boolean {
  if (!gaps || recordings.length > 1 || captures.some(mayCutSignalling)) return false;
  return gaps.first.time > n2.until && isMuch(gaps.count, messages.sbi);
}

export function qualityNotes({ captures, quality: { n2, copies, skews } }: Flows): string[] {
  const frames = captures.reduce((sum, each) => sum + each.frames, 0);
  const [missed] = n2.missed;
  const [translated] = n2.translated;
  const share = Number(((100 * n2.missed.length) / (n2.seen + n2.missed.length)).toPrecision(2));
  return [
    missed &&
      `The capture drops packets: it lacks ${counted(n2.missed.length, 'packet')} of N2 (${share}%) that SCTP shows to have arrived (first near ${where(missed.origin)}). No silence is counted where one of them may be the answer.`,
    copies > frames * FEWEST_COPIES &&
      `${counted(copies, 'packet was', 'packets were')} captured twice, and read once.`,
    translated &&
      `One end of N2 answers from another address than it is called at (${where(translated)}). They are taken as one.`,
    ...unique(skews.values())
      .filter((skew) => Math.abs(skew) >= 0.1)
      .map((skew) =>
        describeSkew(
          skew,
          [...skews.keys()].filter((file) => skews.get(file) === skew),
        ),
      ),
  ].filter((note) => typeof note === 'string');
}

function describeSkew(skew: number, files: readonly string[]): string {
  const seconds = Number(Math.abs(skew).toFixed(1)).toLocaleString('en');
  return `The clock of ${listed(files, 3)} is ${seconds} s ${skew > 0 ? 'ahead of' : 'behind'} the other captures', going by the same subscribers' procedures or packets. Its times are shown on theirs.`;
}
