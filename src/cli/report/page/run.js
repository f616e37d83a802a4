// The cards of one run.

const COMMON_COLUMNS = ["generation", "evaluations", "steps", "seconds", "best", "mean", "validation", "total_steps", "validation_failures"];
const column = (rows, x, y) => rows.map((row) => [row[x], row[y]]);

const failed = (count) => (count > 0 ? `; ${pretty(count)} failed` : "");
const warning = (...words) => html("p", { class: "warning" }, ...words);

function runTiles({ result, rows }) {
  const last = rows.at(-1) ?? {}, { test, baselines } = result ?? {};
  const interval = test?.ci95 ? `± ${pretty(+test.ci95.toPrecision(2))} over ` : "";
  const wins = test?.win_rate ? `; ${pretty(100 * test.win_rate)}% won` : "";
  return div("tiles",
    test ? tile("Test score", pretty(test.mean), `${interval}${counted(test.episodes, "episode")}${wins}${failed(test.failed_episodes)}`)
      : tile("Validation score", pretty(last.validation), `not tested until it finishes${failed(last.validation_failures)}`),
    baselines && tile("Idle baseline", pretty(baselines.idle.mean),
      `${baselines.idle.failed_episodes ? `${pretty(baselines.idle.failed_episodes)} failed; ` : ""}random: ${pretty(baselines.random.mean)}${failed(baselines.random.failed_episodes)}`),
    tile("Generations", pretty(last.generation ?? 0), `${brief(last.evaluations ?? 0)} evaluations`),
    tile("Steps", brief(last.total_steps ?? 0), `${brief(last.total_steps / last.seconds)} a second`),
    tile("Training time", duration(last.seconds), result && `${counted(result.ranks, "rank")}, ${result.isa}`));
}

function learningCard({ result, rows, names, config }) {
  let axis = "generations";
  const byScore = config.evaluation?.fitness !== "reward", test = result?.test;
  const describe = () => {
    const x = AXES[axis], end = rows.at(-1)?.[x];
    const training = (name, colour) => ({ kind: "line", points: column(rows, x, name), colour, width: 1.3, label: `training ${name}` });
    return { xLabel: axisLabel(axis), yLabel: byScore ? "score" : "score (training: shaped reward)", height: 340, marks: [
      training("mean", "#b4bdd2"), training("best", "#82a7f5"),
      { kind: "line", points: column(rows, x, "validation"), colour: PALETTE[0], width: 2.5, stepped: true, label: "champion, validated" },
      ...baselineMarks(result?.baselines),
      ...(test ? [{ kind: "whiskers", points: [[end, test.mean - test.ci95, test.mean + test.ci95]], colour: PALETTE[1] },
        { kind: "dots", points: [[end, test.mean]], colour: PALETTE[1], label: "test" }] : [])] };
  };
  const thinned = rows.length && rows.at(-1).generation - rows[0].generation >= rows.length;
  return chartCard("Learning", describe, {
    tools: (redraw) => [switcher(["generations", "steps", "time"], axis, (name) => { axis = name; redraw(); }),
      csvButton("Learning", () => [names, ...rows.map((row) => names.map((name) => row[name]))])],
    notes: note("Training, validation and the test use different episodes; only the test is free of selection luck.",
      rows.some((row) => row.validation_failures) ? ` Up to ${counted(extent(rows.map((row) => row.validation_failures))[1], "validation episode")} of a champion failed; fewer failures win over a higher score.` : "",
      thinned ? ` ${pretty(rows.length)} of the rows of history.csv are shown.` : ""),
  });
}

function speciesCard({ rows, config }) {
  const bands = new Map();
  const sizes = rows.map((row) => new Map(String(row.species_sizes).split(" ").map((pair) => pair.split(":").map(Number))));
  rows.forEach((row, i) => {
    let floor = 0;
    // A species has no members in the rows before its birth and after its end, so its band tapers.
    for (const id of ascending([...new Set(sizes.slice(Math.max(i - 1, 0), i + 2).flatMap((near) => [...near.keys()]))])) {
      if (!bands.has(id)) bands.set(id, []);
      bands.get(id).push([row.generation, floor, (floor += sizes[i].get(id) ?? 0)]);
    }
  });
  // The whole population lies behind, for where a row has more species than it lists.
  const everyone = { kind: "band", colour: "#b4bdd2", opacity: 0.5, points: rows.map((row) => [row.generation, 0, config.method.population]) };
  const marks = [everyone, ...[...bands].slice(0, 3000).map(([id, points]) =>
    ({ kind: "band", points, opacity: 1, colour: `hsl(${(id * 137.5 + 85) % 360} 55% ${58 + (id % 3) * 7}%)` }))];
  return chartCard("Species", () => ({ marks, xLabel: "generations", yLabel: "genomes" }),
    { notes: note(`Each colour is a species; the last generation has ${pretty(rows.at(-1).species)}.`) });
}

function measuresCard({ rows, names }) {
  const measures = names.filter((name) => !COMMON_COLUMNS.includes(name) && rows.some((row) => typeof row[name] === "number" && row[name]));
  let chosen = ["links", "q"].find((name) => measures.includes(name)) ?? measures[0];
  const describe = () => ({ xLabel: "generations", yLabel: chosen,
    marks: [{ kind: "line", points: column(rows, "generation", chosen), colour: PALETTE[2], label: chosen }] });
  const tools = (redraw) => measures.length > 1 && switcher(measures, chosen, (name) => { chosen = name; redraw(); });
  return chosen && chartCard("Inside the method", describe, { tools });
}

function frontCard(text) {
  const { names, rows } = readCsv(text), [, x, y, third] = names, [low, high] = extent(rows.map((row) => row[third]));
  const shade = (row) => `hsl(${220 - 200 * ((row[third] - low) / (high - low) || 0)} 72% 50%)`;
  const marks = [{ kind: "dots", colour: PALETTE[0], points: column(rows, x, y), shades: third && rows.map(shade),
    titles: rows.map((row) => names.map((name) => `${name} ${pretty(row[name])}`).join(", ")) }];
  return chartCard("Pareto front", () => ({ marks, xLabel: x, yLabel: y, xMargin: 0.05 }), {
    tools: () => csvButton("Pareto front", () => [names, ...rows.map((row) => names.map((name) => row[name]))]),
    notes: note(`${counted(rows.length, "member")}, on training episodes. `,
      third && `The colour is ${third}, from ${pretty(low)} (blue) to ${pretty(high)} (orange). `, "Point at one for its number."),
  });
}

function spreadCard({ test, test_scores: scores }) {
  const [first, second] = niceTicks(...padded([test.min, test.max], 0), 30, scores.every(Number.isInteger));
  const size = second - first || 1, counts = new Map();
  for (const bin of ascending(scores).map((score) => Math.floor(score / size) * size)) counts.set(bin, (counts.get(bin) ?? 0) + 1);
  return chartCard("Test episodes", () => ({ xLabel: "score", yLabel: "episodes", fromZero: true, xMargin: counts.size < 5 ? 2 : 0.01,
    marks: [{ kind: "bars", points: [...counts], size, colour: "#82a7f5" }] }),
  { notes: note(`From ${pretty(test.min)} to ${pretty(test.max)}, with a median of ${pretty(medianOf(scores).median)}.`,
    test.failed_episodes > 0 && ` The ${pretty(test.failed_episodes)} that failed are not shown, and count as ${pretty(test.min)}.`) });
}

function timeCard({ total, evaluate, breed, checkpoint }) {
  const parts = [["playing episodes", evaluate], ["breeding or learning", breed], ["waiting for checkpoints", checkpoint]];
  const plot = figure("Where the time went", (whole) => {
    const across = whole > 760 ? parts.length : 1, width = (whole + 32) / across - 32;
    return sheet(whole, (46 * parts.length) / across, parts.map(([name, seconds], i) =>
      svg("g", { transform: `translate(${(i % across) * (width + 32)} ${46 * Math.floor(i / across)})`, "font-size": 13 },
        svg("text", { y: 16, fill: INK }, name),
        svg("text", { x: width, y: 16, "text-anchor": "end" }, `${duration(seconds)}, ${((100 * seconds) / total).toFixed(1)}%`),
        svg("rect", { y: 24, width, height: 12, rx: 6, fill: "#eef1f7" }),
        svg("rect", { y: 24, width: Math.max(Math.min(seconds / total, 1) * width, 3), height: 12, rx: 6, fill: PALETTE[[0, 2, 1][i]] }))));
  });
  return total > 0 && card("Where the time went", plot.save, plot.element,
    note(`On rank 0, over the ${duration(total)} since the run last started or resumed. Breeding can overlap with play.`));
}

function settingsCard({ config, result }) {
  const settings = Object.entries(flatten(config)), sectionOf = (key = "") => (key.includes(".") ? key.split(".")[0] : "run");
  const lines = settings.map(([key, value], i) => [
    (!i || sectionOf(key) !== sectionOf(settings[i - 1][0])) && html("h3", {}, sectionOf(key)),
    html("div", {}, html("span", {}, key.replace(/^.*?\./, "")), html("span", {}, settingText(value)))]);
  const changes = (result?.changes ?? []).map(({ key, from, to, generation }) =>
    note(`After generation ${generation}, ${key} changed${from === null && to === null ? "" : ` from ${settingText(from)} to ${settingText(to)}`}.`));
  const rows = () => [["setting", "value"], ...settings.map(([key, value]) => [key, typeof value === "number" ? value : settingText(value)])];
  return card("Settings", csvButton("Settings", rows), div("settings", lines), changes);
}

// Two cards a row where there is room; an odd one out has its row to itself.
function inPairs(cards) {
  const present = cards.filter(Boolean);
  return range(Math.ceil(present.length / 2)).map((i) => div("row", present.slice(2 * i, 2 * i + 2)));
}

function runCards(run) {
  const { result, rows } = run;
  return [runTiles(run),
    run.status !== "finished" && warning(`This run is ${run.status === "running" ? "still running" : "stopped and unfinished"}, so it has no test score yet.`),
    run.unrepeatable && warning("The game is not repeatable: the same seed and actions gave different episodes. The same settings will give other scores."),
    run.game_changed && warning(`The game has changed since this run: ${run.game_changed}. The scores are the old game’s, and the replays the new one’s.`),
    run.replay_error && warning(`No replay: ${run.replay_error}`),
    rows.length > 0 && learningCard(run),
    inPairs([run.replays && replayCard(run.replays, Boolean(result)), run.video && videoCard(run.video, Boolean(result)),
      run.champion && networkCard(run.champion, run.replays?.[0] ?? run.video),
      run.front && frontCard(run.front), rows.length > 1 && run.names.includes("species_sizes") && speciesCard(run),
      rows.length > 1 && measuresCard(run), result?.test_scores?.some(Number.isFinite) && result.test.max > result.test.min && spreadCard(result)]),
    result && timeCard(result.seconds),
    settingsCard(run)];
}
