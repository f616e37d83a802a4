// Elements are only ever built, never parsed, so a user's text stays text.

const DATA = JSON.parse(document.getElementById("data").textContent);
const PALETTE = ["#2457d6", "#e2571f", "#0b9a78", "#9a47cf", "#c79400", "#d1367f", "#2aa3c9", "#6d7f1f"];
const FAINT = "#626c87", RULE = "#e1e5ee", INK = "#18203a";

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== undefined) element.setAttribute(name, value);
  }
  element.append(...children.flat(3).filter((child) => child || child === 0));
  return element;
}

const html = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);
const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
const div = (name, ...children) => html("div", { class: name }, children);
const note = (...text) => html("p", { class: "note" }, text);
const badge = (status) => html("span", { class: `status ${status}` }, status);
const slug = (title) => title.toLowerCase().replace(/[^a-z0-9]+/g, "-");

function card(title, tools, ...body) {
  const head = div("head", html("h2", {}, title), tools);
  return html("section", { class: "card", "data-card": slug(title) }, head, body);
}

const tile = (label, value, detail) => div("tile", div("label", label), div("value", value), div("detail", detail));

function saveButton(label, name, type, contents) {
  const save = () => {
    const url = URL.createObjectURL(new Blob([contents()], { type }));
    html("a", { href: url, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(url), 60000);
  };
  return html("button", { title: `Save as ${name}`, onclick: save }, label);
}

function switcher(names, chosen, choose) {
  const buttons = names.map((name) =>
    html("button", { "aria-pressed": name === chosen, onclick: () => {
      buttons.forEach((button, i) => button.setAttribute("aria-pressed", names[i] === name));
      choose(name);
    } }, name));
  return div("switch", buttons);
}

// A figure that is drawn again at each new width, so that its text keeps its size.
function figure(title, draw) {
  const element = div("figure");
  let width = 0;
  const redraw = () => width && element.replaceChildren(...[draw(width, element)].flat());
  new ResizeObserver(() => {
    if (element.clientWidth === width) return;
    width = element.clientWidth;
    requestAnimationFrame(redraw);
  }).observe(element);
  const source = () => new XMLSerializer().serializeToString(element.querySelector("svg"));
  return { element, redraw, save: saveButton("SVG", `${slug(title)}.svg`, "image/svg+xml", source) };
}

// Its styles are attributes, so that it looks the same once saved.
const sheet = (width, height, ...children) =>
  svg("svg", { width, height, viewBox: `0 0 ${width} ${height}`, role: "img", "font-size": 12, fill: FAINT,
    "font-family": "Inter, Helvetica, Arial, sans-serif" }, children);

// Text that a spreadsheet would run as a formula gets an apostrophe.
function csvCell(value) {
  if (typeof value !== "string") return Number.isFinite(value) ? String(value) : "";
  return `"${value.replace(/^[=+\-@\t\r]/, "'$&").replaceAll('"', '""')}"`;
}

const csvButton = (title, rows) =>
  saveButton("CSV", `${slug(title)}.csv`, "text/csv", () => rows().map((row) => row.map(csvCell).join(",") + "\n").join(""));

// A column is [heading, value of a row, how to show it]; the CSV has the values themselves.
function tableCard(title, columns, rows, ...notes) {
  const isNumber = columns.map(([, value]) => rows.every((row) => typeof value(row) !== "string"));
  const cell = (tag, i, content) => html(tag, { class: isNumber[i] ? "number" : undefined }, content);
  const shown = (row, i) => (columns[i][2] ?? (isNumber[i] ? pretty : String))(columns[i][1](row));
  const table = html("table", {},
    html("tr", {}, columns.map(([heading], i) => cell("th", i, heading))),
    rows.map((row) => html("tr", {}, columns.map((_, i) => cell("td", i, shown(row, i))))));
  const values = () => [columns.map(([heading]) => heading), ...rows.map((row) => columns.map(([, value]) => value(row)))];
  return card(title, csvButton(title, values), div("scroll", table), notes);
}
