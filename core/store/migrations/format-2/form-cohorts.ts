// Findings get typed fields, and subscribers who are in the same findings and causes become one cohort.
import { reshape, type Step, type Stored } from '../step';
import { typed } from './type-findings';

const SAMPLE_SIZE = 20;

interface Part {
  readonly place: number;
  readonly start: number;
  readonly end: number;
}

const causesIn = ({ root_cause, other_causes = [], earlier_episodes = [] }: Stored = {}): Stored[] =>
  [root_cause, ...other_causes, ...earlier_episodes].filter(Boolean);

function partsBySubscriber(evidence: readonly Stored[], causes: readonly Stored[]): Map<string, Part[]> {
  const parts = new Map<string, Part[]>(
    causes.flatMap(({ affected_supis }) => affected_supis.map((supi: string) => [supi, []])),
  );
  for (const [place, { subscribers, spans }] of evidence.entries()) {
    for (const [at, name] of subscribers.entries())
      parts.set(name, [...(parts.get(name) ?? []), { place, start: spans[at][0], end: spans[at][1] }]);
  }
  return parts;
}

function completedAfter({ place, end }: Part, own: readonly Part[], evidence: readonly Stored[]): string[] {
  const later = own.filter(
    (other) => evidence[place].alarm && evidence[other.place].signal === 'completed' && other.end > end,
  );
  return [...new Set(later.map((other) => evidence[other.place].procedure))].sort();
}

/** Changes the facts and the causes in place, and gives each cohort's names. */
function formCohorts(facts: Stored, causes: readonly Stored[]): string[] {
  const { evidence, plmns } = facts;
  const affected = causes.map(({ affected_supis }) => new Set<string>(affected_supis));
  const subscribers = [...partsBySubscriber(evidence, causes)].map(([name, parts]) => {
    const named = name.startsWith('imsi-');
    const foreign =
      named && plmns.length > 0 && !plmns.some((plmn: string) => name.startsWith(`imsi-${plmn.replace('/', '')}`));
    const marks = parts.map((part) => [part.place, completedAfter(part, parts, evidence)] as const);
    const kind = { named, foreign, home: named ? name.slice(5, 10) : '' };
    return { name, parts, marks, kind, key: JSON.stringify([kind, marks, affected.map((supis) => supis.has(name))]) };
  });
  const groups = [...Map.groupBy(subscribers, ({ key }) => key).values()];
  const names = groups.map((group) => group.map(({ name }) => name).sort());
  facts.cohorts = groups.map((group, at) => ({
    ...group[0]?.kind,
    count: group.length,
    sample: names[at]?.slice(0, SAMPLE_SIZE),
  }));
  facts.evidence = evidence.map((old: Stored, place: number) => ({ ...typed(old, place), shares: [] }));
  for (const [cohort, group] of groups.entries()) {
    for (const [at, [place, then_completed]] of (group[0]?.marks ?? []).entries()) {
      const parts = group.map((member) => member.parts[at] as Part);
      const start = parts.reduce((first, part) => Math.min(first, part.start), Number.POSITIVE_INFINITY);
      const end = parts.reduce((last, part) => Math.max(last, part.end), 0);
      facts.evidence[place].shares.push({ cohort, start, end, then_completed });
    }
  }
  for (const [at, cause] of causes.entries())
    reshapeCause(
      cause,
      names.flatMap(([first = ''], cohort) => (affected[at]?.has(first) ? cohort : [])),
    );
  return names.map((own) => own.join('\n'));
}

/** What its confidence rested on was not kept, so it has no grounds. A fault that was over counted as healed. */
function reshapeCause(cause: Stored, affected_cohorts: readonly number[]): void {
  const { affected_supis, rivals, remedy } = cause;
  Object.assign(cause, {
    grounds: [],
    scope: [],
    over: cause.healed,
    affected_cohorts,
    affected_count: affected_supis.length,
    affected_sample: affected_supis.slice(0, SAMPLE_SIZE),
    affected_supis: undefined,
    rivals: rivals.map((rival: Stored) => ({ ...rival, evidence: [] })),
  });
  if (remedy.kind === 'reseed')
    Object.assign(remedy, { count: remedy.supis.length, supis: remedy.supis.slice(0, SAMPLE_SIZE) });
}

/** A cohort goes by the name of its first subscriber. */
function linksOfCohorts(links: readonly Stored[], cohorts: readonly Stored[]): Stored[] {
  const counts = new Map(cohorts.map(({ sample, count }) => [sample[0], count]));
  return links.flatMap((link) => {
    if (link.kind !== 'subject') return link;
    const count = link.key === 'nf' ? 1 : counts.get(link.value);
    return count ? { ...link, count } : [];
  });
}

export const formCohortsOfFindings: Step = {
  database(database) {
    const read = database.prepare('SELECT data FROM checkpoints WHERE incident_id = ? AND stage = ?').pluck();
    const write = database.prepare('INSERT OR REPLACE INTO checkpoints VALUES (?, ?, ?)');
    reshape(database, 'checkpoints', "stage = 'facts'", (facts, { incident_id: id }) => {
      const [diagnosis, links] = ['diagnosis', 'links'].map(
        (stage) => JSON.parse((read.get(id, stage) as string) ?? 'null') ?? undefined,
      );
      write.run(id, 'members', JSON.stringify(formCohorts(facts, causesIn(diagnosis))));
      if (diagnosis) write.run(id, 'diagnosis', JSON.stringify(diagnosis));
      if (links) write.run(id, 'links', JSON.stringify(linksOfCohorts(links, facts.cohorts)));
    });
  },
  export(exported) {
    const { incident } = exported;
    exported.members = formCohorts(incident, causesIn(incident));
    incident.links = linksOfCohorts(incident.links, incident.cohorts);
  },
};
