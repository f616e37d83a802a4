// Charts with two axes. A mark is {kind, points, colour, label}, and each point [x, y] or, for a
// band, [x, low, high]. The kinds are those of DRAW.

const AXES = { generations: "generation", evaluations: "evaluations", steps: "total_steps", time: "seconds" };
const axisLabel = (axis) => ({ time: "seconds of training", steps: "steps, with validation" }[axis] ?? axis);

function niceTicks(low, high, wanted, whole) {
  const rough = Math.max((high - low) / wanted, whole ? 1 : 0), power = 10 ** Math.floor(Math.log10(rough));
  const step = [1, 2, 5, 10].find((factor) => factor * power >= rough * 0.999) * power, first = Math.ceil(low / step);
  return range(Math.floor(high / step + 1e-9) - first + 1).map((i) => +((first + i) * step).toPrecision(12) + 0);
}

function padded([low, high], share) {
  if (low > high) return [0, 1];
  const margin = high - low > 1e-9 * Math.abs(high) ? (high - low) * share : Math.abs(high) * 0.05 || 1;
  return [low >= 0 ? Math.max(low - margin, 0) : low - margin, high + margin];
}

const trace = (points, X, Y) => points.map(([x, y]) => `${X(x).toFixed(1)},${Y(y).toFixed(1)}`).join(" ");
const stairs = (points) => points.flatMap((point, i) => (i ? [[point[0], points[i - 1][1]], point] : [point]));

const DRAW = {
  line: (mark, X, Y) => svg("polyline", { points: trace(mark.stepped ? stairs(mark.points) : mark.points, X, Y), fill: "none",
    stroke: mark.colour, "stroke-width": mark.width ?? 2, "stroke-linejoin": "round", opacity: mark.opacity }),
  band: (mark, X, Y) => svg("polygon", { fill: mark.colour, opacity: mark.opacity ?? 0.16,
    points: trace([...mark.points, ...mark.points.map(([x, , high]) => [x, high]).reverse()], X, Y) }),
  dots: (mark, X, Y) => mark.points.map(([x, y], i) =>
    svg("circle", { cx: X(x), cy: Y(y), r: 4.5, fill: mark.shades?.[i] ?? mark.colour, stroke: "#fff" },
      mark.titles && svg("title", {}, mark.titles[i]))),
  whiskers: (mark, X, Y) => mark.points.map(([x, low, high]) =>
    svg("path", { d: `M${X(x) - 4} ${Y(low)}h8m-4 0V${Y(high)}m-4 0h8`, stroke: mark.colour, "stroke-width": 1.5, fill: "none" })),
  bars: (mark, X, Y) => mark.points.map(([x, y]) => svg("rect", { x: X(x) + 0.5, y: Y(y), fill: mark.colour, rx: 2,
    width: Math.max(X(x + mark.size) - X(x) - 1, 1), height: Y(0) - Y(y) })),
  level: (mark, X, Y, [left, right]) => svg("path", { d: `M${left} ${Y(mark.level)}H${right}`, stroke: mark.colour, "stroke-dasharray": mark.dashes }),
};

function legend(marks, width) {
  let x = 0, y = 10;
  const entries = marks.filter((mark) => mark.label).map((mark) => {
    const room = 36 + 6.6 * mark.label.length;
    if (x && x + room > width) [x, y] = [0, y + 18];
    const key = mark.kind === "dots" ? svg("circle", { cx: x + 8, cy: y, r: 4.5, fill: mark.colour })
      : svg("path", { d: `M${x} ${y}h16`, stroke: mark.colour, "stroke-width": mark.dashes ? 1.5 : 3, "stroke-dasharray": mark.dashes });
    const text = svg("text", { x: x + 21, y: y + 4, fill: INK }, mark.label);
    x += room;
    return [key, text];
  });
  return { entries, height: entries.length ? y + 18 : 8 };
}

// Shows the lines' values at the nearest point that the chart has.
function readout(picture, marks, X, xLabel, width) {
  const lines = marks.filter((mark) => mark.kind === "line" && mark.label && mark.points.length);
  const tip = fill(div("tip"), { hidden: "" }, []);
  picture.onpointerleave = () => (tip.hidden = true);
  picture.onpointermove = (event) => {
    const at = event.clientX - picture.getBoundingClientRect().left;
    const nearest = (points) => points.reduce((a, b) => (Math.abs(X(a[0]) - at) <= Math.abs(X(b[0]) - at) ? a : b));
    if (!lines.length) return;
    const x = nearest(lines.map((mark) => nearest(mark.points)))[0];
    const values = lines.map((mark) => `${mark.label}: ${pretty(mark.points.findLast((point) => point[0] <= x)?.[1])}`);
    tip.textContent = [`${xLabel}: ${brief(x)}`, ...values].join("\n");
    Object.assign(tip.style, at < width / 2 ? { left: `${at + 16}px`, right: "" } : { left: "", right: `${width - at + 16}px` });
    tip.hidden = false;
  };
  return tip;
}

function chart(width, { marks, xLabel, yLabel, height = 300, xMargin = 0, fromZero = false }) {
  for (const mark of marks) mark.points = (mark.points ?? []).filter((point) => point.every(Number.isFinite));
  const xs = marks.flatMap((mark) => mark.points.flatMap(([x]) => [x, x + (mark.size ?? 0)]));
  const ys = marks.flatMap((mark) => [mark.level, ...mark.points.flatMap((point) => point.slice(1))]);
  const [x0, x1] = padded(extent(xs), xMargin), [y0, y1] = padded(extent([...ys, fromZero ? 0 : NaN]), 0.05);
  const key = legend(marks, width), left = 70, right = width - 14, top = key.height, bottom = top + height - 44;
  const X = (x) => left + ((x - x0) / (x1 - x0)) * (right - left), Y = (y) => bottom - ((y - y0) / (y1 - y0)) * (bottom - top);
  const isWhole = (values) => values.filter(Number.isFinite).every(Number.isInteger);
  const picture = sheet(width, top + height, key.entries,
    niceTicks(y0, y1, 6, isWhole(ys)).map((y) => [
      svg("path", { d: `M${left} ${Y(y)}H${right}`, stroke: RULE }),
      svg("text", { x: left - 8, y: Y(y) + 4, "text-anchor": "end" }, brief(y, 1e5))]),
    niceTicks(x0, x1, Math.max(width / 100, 3), isWhole(xs)).map((x) => [
      svg("path", { d: `M${X(x)} ${bottom}v5`, stroke: FAINT }),
      svg("text", { x: Math.min(X(x), width - 20), y: bottom + 19, "text-anchor": "middle" }, brief(x, 1e5))]),
    svg("path", { d: `M${left} ${bottom}H${right}`, stroke: FAINT }),
    svg("text", { x: (left + right) / 2, y: bottom + 39, "text-anchor": "middle" }, xLabel),
    svg("text", { transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" }, yLabel),
    marks.map((mark) => svg("g", { "data-mark": mark.label }, DRAW[mark.kind](mark, X, Y, [left, right]))));
  return [picture, readout(picture, marks, X, xLabel, width)];
}

function chartCard(title, describe, { tools = () => [], notes = [] } = {}) {
  const plot = figure(title, (width) => chart(width, describe()));
  return card(title, [tools(plot.redraw), plot.save], plot.element, notes);
}

function baselineMarks(baselines) {
  return Object.entries(baselines ?? {}).filter(([, score]) => Number.isFinite(score.mean)).map(([name, score], i) =>
    ({ kind: "level", level: score.mean, colour: FAINT, dashes: i ? "2 3" : "6 4", label: name }));
}
