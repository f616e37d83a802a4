// Puts the page together.

const RUNS = DATA.runs.map((run) => ({ ...run, ...readCsv(run.history ?? "") }));
// Up to 0.2.0, only the steps of training were counted.
for (const row of RUNS.flatMap((run) => run.rows)) row.total_steps ||= row.steps;

function heading() {
  const [run] = RUNS, distinct = (section) => [...new Set(DATA.variants.map((variant) => variant[section]?.name))].join(", ");
  const title = `${distinct("game")} · ${distinct("method")}`;
  if (RUNS.length > 1) return [`A sweep of ${RUNS.length} runs`, title];
  const ending = run.result && ` · stopped by: ${run.result.stop_reason} · state hash ${run.result.state_hash}`;
  return [title, [badge(run.status), `${run.name} · seed ${run.config.seed}`, ending]];
}

const [TITLE, BYLINE] = heading();
document.title = `${TITLE} – Evocade`;
document.body.append(
  html("header", {}, div("brand", "Evocade"), html("h1", {}, TITLE), div("byline", BYLINE)),
  html("main", {}, RUNS.length > 1 ? sweepCards(RUNS) : runCards(RUNS[0])),
  html("footer", {}, `Made by Evocade ${DATA.version}. This file needs nothing else, and can be sent as it is.`));
