import { nfLabel } from '../../flows/nf';
import { type Family, manual, needing, WEIGHT } from '../hypothesis';
import { startOf, valueIn } from '../scene';
import { setOffBy } from '../waiting';

export const crash: Family = (scene) =>
  [...Map.groupBy(scene.of('crash'), ({ about }) => about)].map(([nf, own]) => {
    const who = nf ? nfLabel(nf) : (valueIn(own, 'unit') ?? own[0]?.entry.split(' log:')[0] ?? 'program');
    const causes = own.toSorted(
      (a, b) => Number(Boolean(a.values.unexplained)) - Number(Boolean(b.values.unexplained)),
    );
    const back = scene.readyAfter(nf, own);
    const repeats = own.some(({ count, signal }) => signal === 'crash' && count > 1);
    const onlyFatal = own.every(({ values }) => values.unexplained);
    const said = valueIn(own, 'reason') ?? causes[0]?.entry.replace(/^.*? log: /, '').replace(/\.$/, '');
    const trigger = setOffBy(scene, nf, startOf(own));
    const report = 'Keep the cited lines and any core dump, and look for a release that fixes it.';
    return {
      nf,
      category: 'crash',
      title: `${who} ${onlyFatal ? 'stopped on a fatal error' : 'crashed'}`,
      summary: `The ${who} ${onlyFatal ? 'stopped on a fatal error' : 'crashed'}${repeats ? ' more than once' : ''}: ${said}.${trigger ? ` The ${nfLabel(trigger)} had just stopped answering.` : ''}${back ? ' It is running again.' : ''}`,
      weight: nf === null ? WEIGHT.hinted : onlyFatal ? WEIGHT.likely + 0.1 : WEIGHT.stated - 0.02,
      causes: [...causes, ...scene.troublesAbout(nf)],
      explains: scene.about(nf, 'restarted', 'startup-failed'),
      support: [...scene.alongside(own, 'error').filter(({ reporter }) => reporter === nf), ...(back ? [back] : [])],
      // A phone that crashes is no reason for the core to refuse anyone.
      breaks: nf === 'ue' ? [] : needing(nf),
      forEveryone: true,
      follows: trigger,
      healed: back !== undefined,
      collect: ['What it was handling at that moment: a capture, or its log at debug level.'],
      remedy:
        nf && nf !== 'ue' && !back && !repeats && !onlyFatal
          ? { kind: 'restart', nf }
          : manual(report, 'A restart clears nothing: it will stop again when the same thing happens.'),
    };
  });
