/** Counts what a random test leaves out. Anything that fits none of its stated reasons is a failure. */
class Discards {
  counts = {};
  unexplained = [];

  /** Each reason has the `pattern` of the problems that it explains, and the largest `share` that it may leave out. */
  constructor(reasons = {}) {
    this.reasons = reasons;
  }

  add(where, problem) {
    const reason = Object.keys(this.reasons).find((each) => this.reasons[each].pattern.test(problem));
    if (reason) this.counts[reason] = (this.counts[reason] ?? 0) + 1;
    else this.unexplained.push(`${where}: ${problem}`);
  }

  /** Prints the counts, and fails on an unexplained problem or on a reason that passes its share of `total`. */
  expectFew(title, total) {
    const counts = Object.entries(this.counts);
    process.stderr.write(
      counts.map(([reason, count]) => `${title}: ${count} of ${total} left out: ${reason}\n`).join(''),
    );
    expect(this.unexplained).toEqual([]);
    expect(counts.filter(([reason, count]) => count > this.reasons[reason].share * total)).toEqual([]);
  }
}

module.exports = { Discards };
