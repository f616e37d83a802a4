// Several runs: seeds grouped by variant, and variants compared at equal budgets.

const CURVE_POINTS = 80;

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) (groups.get(keyOf(item)) ?? groups.set(keyOf(item), []).get(keyOf(item))).push(item);
  return groups;
}

// Gives, for any one of the settings, the keys on which those of its group do not all agree.
function disagreements(settings, groupOf) {
  const within = (group) => [...new Set(group.flatMap(Object.keys))]
    .filter((key) => group.some((other) => settingText(other[key]) !== settingText(group[0][key])));
  const found = new Map([...groupBy(settings, groupOf)].map(([name, group]) => [name, within(group)]));
  return (own) => found.get(groupOf(own));
}

// Each variant is named by the settings that tell it from others of its game, or of its method.
function describeVariants(runs) {
  const settings = DATA.variants.map(flatten), gameOf = (own) => own["game.name"];
  const byGame = groupBy(settings, gameOf), byVariant = groupBy(runs, (run) => run.variant);
  const inGame = disagreements(settings, gameOf), inMethod = disagreements(settings, (own) => `${gameOf(own)} ${own["method.name"]}`);
  const isMethods = (key) => /^(method|evaluation)\./.test(key) && key !== "method.name";
  return settings.map((own, n) => {
    const telling = Object.keys(own).filter((key) => (isMethods(key) ? inMethod : inGame)(own).includes(key));
    const words = telling.map((key) => (key === "method.name" ? own[key] : `${key.replace(/^(method|game|evaluation)\./, "")} ${settingText(own[key])}`));
    const members = byVariant.get(n), finished = members.filter((run) => run.result);
    return { game: gameOf(own), members, finished, colour: PALETTE[byGame.get(gameOf(own)).indexOf(own) % PALETTE.length],
      name: words.length > 4 ? `${words.slice(0, 3).join(", ")} … (#${n + 1})` : words.join(", ") || own["method.name"],
      compared: (finished.length ? finished : members).filter((run) => run.rows.length) };
  });
}

// The champion's validation score once the run had spent `budget`. A run that stopped because it
// had reached its goal keeps its last score from there on.
const reachedGoal = (run) => ["solved", "score"].includes(run.result?.stop_reason);

function validationAt(run, x, budget) {
  if (run.result && budget >= run.rows.at(-1)[x]) return run.result.validation;
  return run.rows.findLast((row) => row[x] <= budget)?.validation;
}

function commonBudget(runs, x) {
  const ends = (some) => extent(some.map((run) => run.rows.at(-1)[x]));
  return Math.min(ends(runs.filter((run) => !reachedGoal(run)))[0], ends(runs)[1]);
}

function medianMarks({ compared, colour, name }, x) {
  const end = commonBudget(compared, x);
  const curve = range(CURVE_POINTS).map((i) => (end * (i + 1)) / CURVE_POINTS)
    .map((budget) => [budget, compared.map((run) => validationAt(run, x, budget))])
    .filter(([, scores]) => scores.every(Number.isFinite)).map(([budget, scores]) => [budget, medianOf(scores)]);
  return [{ kind: "band", colour, points: curve.map(([budget, { low, high }]) => [budget, low, high]) },
    { kind: "line", colour, label: name, points: curve.map(([budget, { median }]) => [budget, median]) }];
}

const testFailures = (run) => run.result?.test.failed_episodes ?? 0;

function comparisonCards(variants, suffix) {
  let axis = "steps";
  const everyRun = variants.flatMap((variant) => variant.compared), table = div("stack");
  const baselines = everyRun.filter((run) => run.result).map((run) => run.result.baselines);
  const shared = baselines.every((other) => other.idle.mean === baselines[0].idle.mean) ? baselines[0] : undefined;

  function tabulate() {
    const x = AXES[axis], budget = commonBudget(everyRun, x);
    const rows = variants.map((variant) => ({ ...variant,
      equal: medianOf(variant.compared.map((run) => validationAt(run, x, budget))),
      test: medianOf(variant.finished.map((run) => run.result.test_score)) }));
    const withInterval = (heading, key) => [[heading, (row) => row[key].median], ["95% from", (row) => row[key].low], ["to", (row) => row[key].high]];
    table.replaceChildren(tableCard(`Variants${suffix}`,
      [["variant", (row) => row.name], ["runs", (row) => row.members.length], ["unfinished", (row) => row.members.length - row.finished.length],
        ...withInterval(`validation at ${axis === "time" ? duration(budget) : `${brief(budget)} ${axis}`}`, "equal"), ...withInterval("final test", "test"),
        ...(everyRun.some(testFailures) ? [["failed test episodes", (row) => row.finished.reduce((sum, run) => sum + testFailures(run), 0)]] : [])], rows,
      note("Medians over seeds. The budget is the largest that every compared run reached; final test scores may come from unequal ones.")));
  }

  tabulate();
  const describe = () => ({ xLabel: axisLabel(axis), yLabel: "champion’s validation score", height: 360,
    marks: [...variants.filter((variant) => variant.compared.length).flatMap((variant) => medianMarks(variant, AXES[axis])), ...baselineMarks(shared)] });
  return [chartCard(`Learning across seeds${suffix}`, describe, {
    tools: (redraw) => switcher(Object.keys(AXES), axis, (name) => { axis = name; redraw(); tabulate(); }),
    notes: note("Lines are medians over seeds, and bands their 95% bootstrap intervals."),
  }), table];
}

function runsCard(runs, variants) {
  const last = (name) => (run) => run.rows.at(-1)?.[name];
  const validationFailures = (run) => (run.result ?? run.rows.at(-1))?.validation_failures || 0;
  return tableCard("Runs", [["run", (run) => run.name], ["status", (run) => run.status, badge],
    ["variant", (run) => variants[run.variant]?.name ?? ""], ["seed", (run) => run.config?.seed, (seed) => String(seed ?? "–")],
    ["generations", last("generation")], ["steps", last("total_steps"), brief], ["seconds", last("seconds")],
    ["validation", (run) => run.result?.validation ?? last("validation")(run)],
    ["test", (run) => run.result?.test_score], ["± 95%", (run) => run.result?.test.ci95],
    ...(runs.some((run) => testFailures(run) || validationFailures(run)) ? [["failed in validation", validationFailures], ["failed in the test", testFailures]] : [])], runs);
}

function closerLook(runs) {
  const featured = runs.filter((run) => run.featured), cards = div("stack");
  const show = (run) => cards.replaceChildren(div("stack", runCards(run)));
  const choice = html("select", { "aria-label": "Run", onchange: () => show(featured[choice.selectedIndex]) },
    featured.map((run) => html("option", {}, run.name)));
  if (!featured.length) return [];
  show(featured[0]);
  return [div("divider", html("h2", {}, "A variant’s best run, by validation"), choice), cards];
}

function sweepCards(runs) {
  const variants = describeVariants(runs), games = [...new Set(variants.map((variant) => variant.game))];
  const unfinished = runs.filter((run) => run.status !== "finished");
  const sum = (name) => runs.reduce((total, run) => total + (run.rows.at(-1)?.[name] ?? 0), 0);
  return [div("tiles", tile("Runs", pretty(runs.length), `${pretty(runs.length - unfinished.length)} finished`),
    tile("Variants", pretty(variants.length), `on ${counted(games.length, "game")}`),
    tile("Steps", brief(sum("total_steps")), "in all"), tile("Training time", duration(sum("seconds")), "in all")),
  unfinished.length > 0 && warning(`${counted(unfinished.length, "run")} unfinished: `,
    unfinished.slice(0, 6).map((run) => run.name).join(", "), unfinished.length > 6 && " and more",
    ". They are left out of the medians, unless their variant has no finished run."),
  runs.some((run) => run.unrepeatable) && warning(`The game of ${counted(runs.filter((run) => run.unrepeatable).length, "run")} is not repeatable: the same settings will give other scores.`),
  games.map((game) => comparisonCards(variants.filter((variant) => variant.game === game), games.length > 1 ? `: ${game}` : "")),
  runsCard(runs, variants), closerLook(runs)];
}
