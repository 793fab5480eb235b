/** Counts what a random test leaves out. Anything that fits none of its stated reasons is a failure. */
class Discards {
  counts = {};
  unexplained = [];

  /** `reasons` maps each reason to the pattern of the problems that it explains. */
  constructor(reasons = {}) {
    this.reasons = Object.entries(reasons);
  }

  add(where, problem) {
    const [reason] = this.reasons.find(([, pattern]) => pattern.test(problem)) ?? [];
    if (reason) this.counts[reason] = (this.counts[reason] ?? 0) + 1;
    else this.unexplained.push(`${where}: ${problem}`);
  }

  /** Prints the counts, and fails on an unexplained problem or if more than `share` of `total` were left out. */
  expectFew(title, total, share) {
    const lines = Object.entries(this.counts).map(([reason, count]) => `  ${count}: ${reason}`);
    const sum = Object.values(this.counts).reduce((all, count) => all + count, 0);
    process.stderr.write([`${title}: ${sum} of ${total} left out`, ...lines, ''].join('\n'));
    expect(this.unexplained).toEqual([]);
    expect(sum).toBeLessThanOrEqual(share * total);
  }
}

module.exports = { Discards };
