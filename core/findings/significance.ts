export interface Tally {
  readonly failures: number;
  readonly attempts: number;
}

/**
 * How likely it is that `ours` gets this many of all the failures or more, if both fail at one rate. Given their total,
 * its share is binomial, which is the exact test for two counts.
 */
export function chanceOfExcess(ours: Tally, theirs: Tally): number {
  const total = ours.failures + theirs.failures;
  const share = ours.attempts / (ours.attempts + theirs.attempts);
  if (ours.failures === 0 || share >= 1) return 1;
  // In logarithms, since the terms of a large count lie beyond a double.
  let [term, chance] = [total * Math.log1p(-share), 0];
  for (let count = 0; count <= total; count++) {
    if (count >= ours.failures) {
      const part = Math.exp(term);
      // Beyond the mean, the terms only shrink.
      if (count > total * share && part <= chance * Number.EPSILON) break;
      chance += part;
    }
    term += Math.log(((total - count) / (count + 1)) * (share / (1 - share)));
  }
  return Math.min(1, chance);
}
