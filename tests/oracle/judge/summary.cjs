// The judge's verdicts as text: a line for each cause, with the recipes that show it and one example.
const VERDICTS = ['right', 'refused', 'wrong', 'crash'];

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return [...groups];
}

function describeGroup([cause, results]) {
  const [{ name, detail }] = results;
  const recipes = groupBy(results, ({ recipe }) => recipe).map(([recipe, { length }]) => `${recipe} ${length}`);
  const shown = recipes.length > 8 ? [...recipes.slice(0, 8), `${recipes.length - 8} more`] : recipes;
  return `  ${cause} (${shown.join(', ')})\n      ${name}: ${detail.slice(0, 240)}`;
}

/** Each result is a verdict with its `target`, and the `name` and `recipe` of its program. */
function summarize(results) {
  const byTarget = groupBy(results, ({ target }) => target);
  const withVerdict = (list, wanted) => list.filter(({ verdict }) => verdict === wanted);
  const sections = VERDICTS.slice(1).flatMap((verdict) =>
    byTarget.flatMap(([target, list]) => {
      // Wrong values in two recipes seldom have one cause.
      const keyOf = ({ recipe, cause }) => (verdict === 'wrong' ? `${recipe}: ${cause}` : cause);
      const groups = groupBy(withVerdict(list, verdict), keyOf);
      return groups.length > 0 ? [`${verdict.toUpperCase()}, ${target}`, ...groups.map(describeGroup)] : [];
    }),
  );
  const totals = byTarget.map(([target, list]) => {
    const counts = VERDICTS.map((verdict) => `${withVerdict(list, verdict).length} ${verdict}`);
    return `${target}: ${list.length} programs, ${counts.join(', ')}`;
  });
  return [...sections, ...totals].join('\n');
}

module.exports = { groupBy, summarize };
