// Reading, summing up and printing numbers.

function pretty(x) {
  if (!Number.isFinite(x)) return "–";
  const digits = Math.abs(x) >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 4 };
  return x.toLocaleString("en-US", digits);
}

function brief(x, from = 1e6) {
  const [size, unit] = [[1e12, "T"], [1e9, "G"], [1e6, "M"], [1e3, "k"]].find(([size]) => Math.abs(x) >= size) ?? [];
  return Math.abs(x) >= from ? `${+(x / size).toPrecision(3)} ${unit}` : pretty(x);
}

function duration(seconds) {
  if (!Number.isFinite(seconds)) return "–";
  const [size, unit] = seconds >= 7200 ? [3600, "h"] : seconds >= 120 ? [60, "min"] : [1, "s"];
  return `${+(seconds / size).toPrecision(3)} ${unit}`;
}

const counted = (count, noun) => `${pretty(count)} ${noun}${count === 1 ? "" : "s"}`;
const ascending = (values) => values.filter(Number.isFinite).sort((a, b) => a - b);
const extent = (values) =>
  values.filter(Number.isFinite).reduce(([low, high], x) => [Math.min(low, x), Math.max(high, x)], [Infinity, -Infinity]);
const range = (count) => Array.from({ length: count }, (_, i) => i);

// An object for each row. An empty cell is NaN, and one that is no number stays text.
function readCsv(text) {
  const cells = (line) => [...line.matchAll(/(?:^|,)("(?:[^"]|"")*"|[^,]*)/g)]
    .map(([, cell]) => cell.replace(/^"|"$/g, "").replaceAll('""', '"'));
  const [names = [], ...rows] = text.replace(/^\ufeff/, "").split(/\r?\n/).filter(Boolean).map(cells);
  const value = (cell) => (!cell ? NaN : Number.isNaN(+cell) ? cell : +cell);
  return { names, rows: rows.map((row) => Object.fromEntries(names.map((name, i) => [name, value(row[i])]))) };
}

// A resample's median depends only on which two ranks fall in its middle, so those are drawn once
// for each sample size, from a fixed seed.
const RESAMPLES = 2000, middleRanks = new Map();

function resampledMiddles(size) {
  if (!middleRanks.has(size)) {
    let seed = 1;
    const rank = () => Math.floor(((seed = (seed * 48271) % 2147483647) / 2147483647) * size);
    middleRanks.set(size, range(RESAMPLES).map(() => {
      const ranks = Int32Array.from({ length: size }, rank).sort();
      return [ranks[(size - 1) >> 1], ranks[size >> 1]];
    }));
  }
  return middleRanks.get(size);
}

// The median, and its 95% percentile bootstrap interval. One value has no interval.
function medianOf(values) {
  const sorted = ascending(values), size = sorted.length;
  const median = (sorted[(size - 1) >> 1] + sorted[size >> 1]) / 2;
  if (size < 2) return { median, low: NaN, high: NaN };
  const medians = Float64Array.from(resampledMiddles(size), ([a, b]) => (sorted[a] + sorted[b]) / 2).sort();
  return { median, low: medians[RESAMPLES * 0.025], high: medians[RESAMPLES * 0.975 - 1] };
}

// {"method.population": 256, ...}
function flatten(config) {
  const isSection = (value) => value && typeof value === "object" && !Array.isArray(value);
  return Object.fromEntries(Object.entries(config).flatMap(([name, value]) =>
    isSection(value) ? Object.entries(value).map(([key, inner]) => [`${name}.${key}`, inner]) : [[name, value]]));
}

const settingText = (value) => (typeof value === "string" ? value : JSON.stringify(value));
