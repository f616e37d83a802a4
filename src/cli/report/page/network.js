// The champion's network, with each node in the column of its longest path from the inputs.

const MOST_IN_A_COLUMN = 40, POSITIVE = PALETTE[0], NEGATIVE = PALETTE[1];

function graphLayout({ inputs, outputs, hidden, links }) {
  const firstOutput = 1 + inputs + hidden;
  const depth = range(firstOutput + outputs).map((node) => (node > inputs ? 1 : 0));
  for (const [from, to] of links) if (from < to) depth[to] = Math.max(depth[to], depth[from] + 1);
  const last = extent(depth.slice(0, firstOutput))[1] + 1;
  const columns = range(last + 1).map(() => []);
  depth.forEach((column, node) => columns[node < firstOutput ? column : last].push(node));
  return { columns, links, firstOutput };
}

// Without its weights, a large network is shown by a few nodes of each layer.
function layersLayout({ inputs, outputs, hidden, layers, recurrent, change_gain }) {
  const widths = [inputs, ...[hidden].flat(), outputs];
  let node = 1;
  const columns = widths.map((width) => range(layers || width <= 16 ? width : 16).map(() => node++));
  const links = columns.slice(1).flatMap((targets, n) =>
    columns[n].flatMap((from, i) => targets.map((to, j) => [from, to, layers?.[n][i + 1][j]])));
  const earlier = [...(recurrent ? columns[1] : []), ...(change_gain ? columns[0] : [])];
  links.unshift(...earlier.flatMap((from, i) => columns[1].map((to, j) => [from, to, layers?.[0][1 + inputs + i][j], true])));
  return { columns, links, widths, firstOutput: columns.at(-1)[0] };
}

function drawNetwork(width, leastHeight, champion) {
  const { columns, links, widths, firstOutput } = (champion.network.links ? graphLayout : layersLayout)(champion.network);
  const tallest = extent(columns.map((column) => column.length))[1];
  const height = Math.max(leastHeight, Math.min(tallest, MOST_IN_A_COLUMN) * 15 + 30), floor = height - (widths ? 22 : 0);
  const room = Math.floor(width / 3.6 / 6.2), clip = (text) => (text.length > room ? `${text.slice(0, room - 1)}…` : text);
  const inputName = (node) => (node ? champion.inputs[node - 1] : "bias");
  const outputName = (node) => champion.outputs[node - firstOutput].name ?? champion.outputs[node - firstOutput];
  const margin = (nodes, name) => (nodes.length > MOST_IN_A_COLUMN ? 12 : 18 + 6.2 * extent(nodes.map((node) => clip(name(node)).length))[1]);
  const left = margin(columns[0], inputName), right = width - margin(columns.at(-1), outputName);
  const place = [], columnX = (n) => left + (n * (right - left)) / (columns.length - 1);
  columns.forEach((nodes, n) => {
    // Hidden columns are staggered, so that links that skip one do not run through its nodes.
    const offset = !widths && n && n < columns.length - 1 ? (n % 2 ? -0.17 : 0.17) : 0;
    nodes.forEach((node, i) => (place[node] = [columnX(n), (floor * (i + 0.5 + offset)) / nodes.length]));
  });

  const strongest = extent(links.map(([, , weight]) => Math.abs(weight)))[1], crowd = Math.min(1, Math.sqrt(80 / links.length));
  const drawLink = ([from, to, weight, remembered = from >= to]) => {
    const [[x0, y0], [x1, y1]] = [place[from], place[to]], strength = Math.abs(weight) / strongest || 0;
    const bend = (x1 - x0) / (remembered ? 6 : 2), bulge = Math.sign(to - from) * (14 + Math.abs(y1 - y0) / 5);
    const d = x1 > x0 && (widths || !remembered) ? `M${x0} ${y0}C${x0 + bend} ${y0} ${x1 - bend} ${y1} ${x1} ${y1}`
      : widths && from !== to ? `M${x0} ${y0}C${x0 + bulge} ${y0} ${x1 + bulge} ${y1} ${x1} ${y1}`
      : `M${x0} ${y0}C${x0 + 34} ${y0 - 44} ${x1 - 34} ${y1 - 44} ${x1} ${y1}`;
    return svg("path", { d, fill: "none", stroke: weight === undefined ? FAINT : weight < 0 ? NEGATIVE : POSITIVE,
      "stroke-width": (0.6 + 3 * strength * crowd).toFixed(2), opacity: (0.25 * crowd + 0.6 * strength).toFixed(2),
      "stroke-dasharray": remembered ? "4 3" : undefined });
  };
  const label = (name, shift, anchor) => (node, _, nodes) => nodes.length <= MOST_IN_A_COLUMN &&
    svg("text", { x: place[node][0] + shift, y: place[node][1] + 4, "text-anchor": anchor, "font-size": 11, fill: INK },
      clip(name(node)), svg("title", {}, name(node)));
  return sheet(width, height, links.map(drawLink),
    columns.map((nodes) => nodes.map((node) => svg("circle", { cx: place[node][0], cy: place[node][1], fill: "#fff", stroke: INK,
      "stroke-width": 1.3, r: Math.min(5.5, floor / nodes.length / 2.6) }))),
    columns[0].map(label(inputName, -10, "end")), columns.at(-1).map(label(outputName, 10, "start")),
    widths?.map((count, n) => svg("text", { x: columnX(n), y: height - 4, "text-anchor": "middle" }, count)));
}

// It is about as tall as the replay beside it.
function networkCard(champion, replay) {
  const { hidden, activation, links, layers, recurrent, change_gain } = champion.network;
  const nodes = [hidden].flat().reduce((a, b) => a + b, 0), title = "The champion’s network";
  const plot = figure(title, (width) => drawNetwork(width, Math.max(240, replay ? Math.min((width * replay.height) / replay.width, 420) + 70 : 0), champion));
  return card(title, plot.save, plot.element,
    note(`${counted(nodes, `hidden ${activation} node`)} and ${counted(champion.weights, "weight")}. `,
      links || layers ? "Blue weights are positive, orange ones negative, and thick ones large." : "Too many to draw, so this is an outline.",
      recurrent && " Dashed links carry the previous step’s value.",
      change_gain > 0 && " Dashed links from an input carry its change.",
      champion.masked && " The last inputs are the mask of legal actions."));
}
