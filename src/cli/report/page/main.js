// Puts the page together.

const RUNS = DATA.runs.map((run) => ({ ...run, ...readCsv(run.history ?? "") }));

function heading() {
  const [run] = RUNS, distinct = (section) => [...new Set(DATA.variants.map((variant) => variant[section]?.name))].join(", ");
  // A user's game is "plugin" or "command" in its settings, and has its own name in a result.
  const title = `${(RUNS.length === 1 && run.result?.game) || distinct("game")} · ${distinct("method")}`;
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
