// Replays of the run's champions, as replays.c writes them.

const DIGITS = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_";
const [CIRCLE, BOX, LINE, ARROW, LABEL, CHARACTERS, FIGURES] = [0, 1, 2, 3, 4, 5, 6];
const SENSOR = 6, FIELDS = 5, PER_RADIAN = 128;

function decodeReplay(text) {
  let at = 0;
  const number = () => {
    const digit = DIGITS.indexOf(text[at++]);
    return digit < 32 ? digit : digit - 32 + 32 * number();
  };
  const frames = [], shapes = [];
  while (at < text.length) {
    const length = FIELDS * number();
    for (let first = 0; first < length; first += FIELDS) {
      const changed = number();
      for (let n = 0; n < FIELDS; n++) {
        const change = (changed >> n) & 1 ? number() : 0;
        shapes[first + n] = (shapes[first + n] ?? 0) + (change % 2 ? -(change + 1) : change) / 2;
      }
    }
    frames.push(Int32Array.from(shapes.slice(0, length)));
  }
  return frames;
}

// As evo_read_text does.
function readText(shapes, label) {
  const bytes = [];
  for (let i = label + FIELDS; shapes[i] % FIGURES === CHARACTERS; i += FIELDS)
    for (const n of shapes.subarray(i + 1, i + FIELDS)) bytes.push(n & 255, (n >> 8) & 255, n >> 16);
  return new TextDecoder().decode(Uint8Array.from(bytes.filter(Boolean)));
}

function paintFrame(canvas, replay, shapes, sensors) {
  const pen = canvas.getContext("2d"), scale = canvas.width / replay.width;
  pen.setTransform(scale, 0, 0, scale, 0, 0);
  pen.fillStyle = DATA.backdrop;
  pen.fillRect(0, 0, replay.width, replay.height);
  const labels = [];
  for (let i = 0; i < shapes.length; i += FIELDS) {
    const [style, x, y, a, b] = shapes.subarray(i, i + FIELDS), kind = style % FIGURES, role = Math.floor(style / FIGURES);
    if (role === SENSOR && !sensors) continue;
    if (kind === LABEL) labels.push({ role, x, y, size: a, align: b, text: readText(shapes, i) });
    if (kind > ARROW) continue;
    pen.fillStyle = pen.strokeStyle = DATA.colours[role];
    pen.lineWidth = role === SENSOR ? 4 : 7;
    pen.beginPath();
    if (kind === CIRCLE) pen.arc(x, y, a, 0, 2 * Math.PI);
    else if (kind === BOX) pen.rect(x, y, a, b);
    else if (kind === LINE) [[x, y], [a, b]].forEach((point) => pen.lineTo(...point));
    else {
      const [c, s] = [a * Math.cos(b / PER_RADIAN), a * Math.sin(b / PER_RADIAN)];
      for (const [u, v] of DATA.arrow) pen.lineTo(x + u * c - v * s, y + u * s + v * c);
    }
    if (kind === CIRCLE || kind === LINE) pen.stroke();
    pen.globalAlpha = kind === CIRCLE ? 0.35 : 1;
    pen.fill();
    pen.globalAlpha = 1;
  }
  for (const { role, x, y, size, align, text } of labels) {
    pen.fillStyle = DATA.colours[role];
    pen.font = `${size}px monospace`;
    pen.textAlign = ["left", "center", "right"][align];
    pen.fillText(text, x, y + 0.35 * size);
  }
}

function replayCard(replays, finished) {
  let replay, frames, position = 0, speed = 1, before;
  let playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const canvas = html("canvas", { width: replays[0].width / 2, height: replays[0].height / 2 });
  const clock = html("output", { "data-role": "clock" }), caption = html("output", { "data-role": "champion" });
  const play = html("button", { onclick: () => { playing = !playing; show(); } });
  const sensors = html("input", { type: "checkbox", checked: "", onchange: () => show() });
  const scrubber = html("input", { type: "range", "aria-label": "Time", oninput: () => {
    [playing, position] = [false, +scrubber.value];
    show();
  } });
  const slider = html("input", { type: "range", "aria-label": "Champion", max: replays.length - 1, value: replays.length - 1, oninput: () => load() });

  function show() {
    const last = frames.length - 1, frame = Math.min(Math.floor(position), last);
    paintFrame(canvas, replay, frames[frame], sensors.checked);
    scrubber.value = frame;
    play.textContent = playing ? "Pause" : "Play";
    clock.textContent = frame === last ? `${replay.ending}: ${pretty(replay.score)}`
      : `step ${pretty(frame * replay.stride)}, score ${pretty(replay.scores[frame])}`;
  }

  function load() {
    replay = replays[slider.value];
    [frames, position] = [decodeReplay(replay.shapes), 0];
    scrubber.max = frames.length - 1;
    caption.textContent = `gen. ${pretty(replay.generation)}, scores ${pretty(replay.score)}`;
    show();
  }

  function tick(now) {
    if (playing && before) {
      position += (Math.min(now - before, 100) / 1000) * replay.rate * speed;
      if (position > frames.length + 1.5 * replay.rate * speed) position = 0;
      show();
    }
    before = now;
    if (canvas.isConnected) requestAnimationFrame(tick);
  }

  load();
  requestAnimationFrame(tick);
  return card("Replay",
    [html("label", {}, sensors, " sensors"), switcher(["1×", "4×", "16×"], "1×", (name) => (speed = parseInt(name)))],
    div("replay", canvas), div("controls", play, scrubber, clock),
    replays.length > 1 && div("controls", html("span", {}, "Champion"), slider, caption),
    note(`Test episode ${replay.episode}`, finished ? ", a typical one for the last champion." : ".",
      replays.length > 1 && " Slide through the champions to see the run learn."));
}

function videoCard({ url, width, height, episode, score, steps }, finished) {
  return card("Replay", [],
    div("replay", html("img", { src: url, width, height, alt: "The champion at play" })),
    note(`Test episode ${episode}`, finished ? ", a typical one" : "", `: a score of ${pretty(score)} in ${pretty(steps)} steps.`));
}
