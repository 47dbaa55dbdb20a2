// An AMF notes at info level that a gNB has gone, in the same words whether it was switched off or has failed.
import { isIP } from 'node:net';
import { EPISODE_GAP_SECONDS } from '../../logs/clock';
import { reporterOf, type Statement, type Statements, type Topic } from '../../logs/statements';
import { Remarks } from './remarks';

/** An association that ends within this served nobody: a probe, or an NG Setup that was refused. */
const BRIEF_SECONDS = 2;
/** A gNB that restarts sets up its new association first. SCTP's heartbeats end the old one within this. */
const OVERLAP_SECONDS = 120;
/** What was under way on an association may still complete this long after it. */
const TRAILING_SECONDS = 1;

export interface LostGnb {
  readonly address: string;
  readonly time: number;
  readonly ending: Statement;
}

export interface Departures {
  /** The gNBs that have not come back to an AMF which goes on serving others. */
  readonly lost: readonly LostGnb[];
  /** Each time that any did in the last hour, whether it came back or not. */
  readonly lately: readonly LostGnb[];
  /** The last to go, where that leaves the AMF with none and the phones had not signed off. */
  readonly last?: LostGnb;
}

const NONE: Departures = { lost: [], lately: [] };

export function departuresIn(statements: Statements, timeOf: (each: Statement) => number): Departures {
  if (!statements.topics.some((topic) => stepOfAssociation(topic) === 'ends')) return NONE;
  const ofAmf = statements.topics.map((topic) => reporterOf(topic) === 'amf');
  const changes: Statement[] = [];
  let [lastServed, lastSignOff] = [0, 0];
  statements.each((statement) => {
    const { topic, time } = statement;
    if (!ofAmf[topic.id] || time === 0) return;
    if (stepOfAssociation(topic) || isOwnLife(topic)) changes.push({ ...statement });
    else if (topic.phrase.procedure === 'deregistration') lastSignOff = Math.max(lastSignOff, timeOf(statement));
    else if (isService(topic)) lastServed = Math.max(lastServed, timeOf(statement));
  });

  changes.sort((a, b) => timeOf(a) - timeOf(b));
  const runBegins = changes.findLastIndex(({ topic }) => isOwnLife(topic));
  const [roll, remarks] = [new Roll(runBegins >= 0), new Remarks()];
  for (const change of changes.slice(runBegins + 1)) {
    const { tags = '', text } = remarks.readingAt(change.topic, change.offset).entry;
    const address = addressIn(`${tags} ${text}`);
    if (address && stepOfAssociation(change.topic) === 'begins') roll.join(address, timeOf(change));
    else if (address) roll.leave({ address, time: timeOf(change), ending: change });
  }
  const lost = roll.lost();
  const servesOthers = roll.hasAny() || lastServed > (lost.at(-1)?.time ?? 0) + TRAILING_SECONDS;
  const isLate = ({ ending: { topic, time } }: LostGnb): boolean => topic.writer.latest - time < EPISODE_GAP_SECONDS;
  if (servesOthers) return { lost, lately: roll.besideOthers.filter(isLate) };
  return lastSignOff > lastServed ? NONE : { ...NONE, last: lost.at(-1) };
}

const isService = ({ phrase }: Topic): boolean => phrase.signal === 'completed' && phrase.procedure !== 'ng_setup';

const stepOfAssociation = ({ phrase }: Topic): string | undefined => (phrase.procedure ? undefined : phrase.step);

/** An AMF that starts or stops has no associations. */
const isOwnLife = ({ phrase: { signal, about } }: Topic): boolean =>
  about === 'self' && (signal === 'started' || signal === 'ready' || signal === 'left');

/** A gNB with several addresses goes by the first. */
function addressIn(text: string): string | undefined {
  const words = text.match(/[\da-f]*:[\da-f]*:[\da-f:.]*|\d+(?:\.\d+){3}/gi) ?? [];
  return words.find((word) => isIP(word) !== 0);
}

interface Association {
  readonly began: number;
  /** Its address had not been seen before. */
  readonly isNewcomer: boolean;
}

/** Which gNBs an AMF has, in one run of it. */
class Roll {
  /** Each loss while another gNB stayed. */
  readonly besideOthers: LostGnb[] = [];
  private associations = 0;
  private readonly open = new Map<string, Association[]>();
  private readonly gone = new Map<string, LostGnb>();

  /** `isFromStart`: the AMF's start is in view, and so is every association's. */
  constructor(private readonly isFromStart: boolean) {}

  join(address: string, began: number): void {
    const earlier = this.open.get(address);
    if (earlier) earlier.push({ began, isNewcomer: false });
    else this.open.set(address, [{ began, isNewcomer: true }]);
    this.associations++;
    this.gone.delete(address);
  }

  leave(gnb: LostGnb): void {
    const own = this.open.get(gnb.address) ?? [];
    const oldest = own.shift();
    this.open.set(gnb.address, own);
    const mayBeNoLoss = oldest && gnb.time - oldest.began < (this.isFromStart ? BRIEF_SECONDS : OVERLAP_SECONDS);
    if (oldest) this.associations--;
    if (own.length > 0 || mayBeNoLoss) return;
    this.gone.set(gnb.address, gnb);
    if (this.hasAny()) this.besideOthers.push(gnb);
  }

  hasAny(): boolean {
    return this.associations > 0;
  }

  /** A pod that is started again has another address, so each newcomer stands for one that had gone before it. */
  lost(): LostGnb[] {
    const arrivals = [...this.open.values()].flat().flatMap(({ began, isNewcomer }) => (isNewcomer ? began : []));
    arrivals.sort((a, b) => a - b);
    const lost: LostGnb[] = [];
    for (const gnb of [...this.gone.values()].reverse()) {
      if ((arrivals.at(-1) ?? 0) > gnb.time) arrivals.pop();
      else lost.push(gnb);
    }
    return lost.reverse();
  }
}
