"""`watch` and `play` in a real terminal of 80 x 24."""

import json
import os
import re
import shlex
import signal
import subprocess
import time
import xml.etree.ElementTree as ET

import pytest
from harness import PROGRAM, sets
from user_code import CLEANED_TEXT, CUT_TEXT, scenes

GAMES = ["asteroids", "dino", "galaga", "snake"]
AFTER = "stty -a | grep -o -- ' -\\?icanon'; echo LEFT"


class Terminal:
    def __init__(self, folder):
        self.folder = folder

    def tmux(self, *arguments):
        command = ["tmux", "-u", "-S", self.folder / "tmux", "-f", "/dev/null", *arguments]
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    def start(self, *arguments, locale="C.UTF-8"):
        program = shlex.join([str(PROGRAM), *map(str, arguments), "--json"])
        inner = shlex.quote(f"echo $$ >pid; LC_ALL={locale} exec {program} >out.json")
        script = f"trap : INT; ulimit -c 0; sh -c {inner}; {AFTER}; sleep 300"
        self.tmux(
            "new-session", "-d", "-x", "80", "-y", "24", "-c", self.folder, "bash", "-c", script
        )
        self.wait_for("q quit")

    def keys(self, *keys):
        self.tmux("send-keys", *keys)

    def screen(self):
        return self.tmux("capture-pane", "-p")

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not (found := condition(screen := self.screen())):
            assert time.monotonic() < deadline, screen
            time.sleep(0.02)
        return found

    def wait_for(self, pattern):
        return self.wait_until(lambda screen: re.search(pattern, screen))

    def assert_restored(self):
        self.wait_for(" icanon\nLEFT")
        assert self.tmux("display", "-p", "#{alternate_on}#{cursor_flag}").strip() == "01"

    def quit(self):
        self.keys("q")
        self.assert_restored()
        return json.loads((self.folder / "out.json").read_text())


@pytest.fixture
def terminal(tmp_path):
    opened = Terminal(tmp_path)
    yield opened
    opened.tmux("kill-server")


def train(evocade, game, out="run"):
    config = {"game": {"name": game}, "method": {"name": "neat", "population": 30}}
    small = sets({"stop.generations": 3, "evaluation.episodes": 2, "evaluation.test_episodes": 3})
    evocade("run", evocade.config(config), "--out", out, *small)
    return json.loads((evocade.folder / out / "result.json").read_text())["test_scores"]


def cells(screen, characters):
    """Where the playing field has one of the characters, as (column, row)."""
    rows = screen.splitlines()[1:-1]
    return [(x, y) for y, row in enumerate(rows) for x, c in enumerate(row) if c in characters]


@pytest.mark.parametrize("game", GAMES)
def test_watching_ends_with_the_score_that_eval_gives(evocade, terminal, game):
    scores = train(evocade, game)
    terminal.start("watch", "run", "--episode", 2)
    assert len(cells(terminal.screen(), [chr(c) for c in range(0x2801, 0x2900)])) > 20
    terminal.keys(*"++++++++")
    terminal.wait_for("Game over|Won|Out of time")
    terminal.keys("Space")
    terminal.wait_for("paused")
    shown = terminal.quit()
    assert (shown["episode"], shown["over"], shown["score"]) == (2, True, scores[2])

    assert evocade.json("watch", "run", "--episode", 1, "--svg", "a.svg")["score"] == scores[1]
    animations = ET.parse(evocade.folder / "a.svg").findall(".//{*}animate")
    assert {animation.get("attributeName") for animation in animations} > {"visibility"}


def test_watch_pauses_steps_changes_speed_and_follows_the_window(evocade, terminal):
    train(evocade, "asteroids")
    terminal.start("watch", "run")
    terminal.keys("Space", "r")
    terminal.wait_for("step 0 .*paused")
    terminal.keys(".", ".", "Right")
    terminal.wait_for("step 3 .*paused")
    with_sensors = terminal.screen()
    terminal.keys("s")
    terminal.wait_until(lambda screen: screen.count(" ") > with_sensors.count(" "))
    terminal.tmux("resize-window", "-x", "120", "-y", "40")
    terminal.wait_until(lambda screen: "q quit" in screen.splitlines()[39])
    terminal.tmux("resize-window", "-x", "3", "-y", "2")
    terminal.tmux("resize-window", "-x", "80", "-y", "24")
    terminal.keys("n", "-", "Space")
    terminal.wait_for("episode 1 .*speed 0.5x")
    terminal.quit()


def test_watch_takes_up_a_new_champion(evocade, terminal):
    train(evocade, "asteroids")
    terminal.start("watch", "run")
    evocade("resume", "run", "--set", "stop.generations=40")
    newest = json.loads((evocade.folder / "run/champion.json").read_text())["generation"]
    assert newest > 3
    terminal.wait_for(f"generation {newest} ")


@pytest.mark.parametrize("end", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGSEGV])
def test_the_terminal_is_restored_on_every_exit(terminal, end):
    terminal.start("play", "dino")
    os.kill(int((terminal.folder / "pid").read_text()), end)
    terminal.assert_restored()


def test_snake_takes_one_turn_a_tick_and_never_reverses(terminal):
    # The walls are six steps from the centre, so a turn after one step makes seven.
    board = sets({"game.width": 11, "game.height": 11, "game.walls": True})
    terminal.start("play", "snake", "--episode", 0, *board)
    steps = {}
    for key in ("Up", "Down", "Left", "Right"):
        terminal.keys("r")
        terminal.wait_for("to start")
        terminal.keys(key)
        steps[key] = int(terminal.wait_for(r"(?s)step (\d+).*Game over")[1])
    assert set(steps.values()) == {6}, "a reversal would end the game at once"
    lengths = set()
    for keys in (["Up", "Left"], ["Left", "Up"]):
        terminal.keys("r")
        terminal.wait_for("to start")
        terminal.keys(*keys)
        lengths.add(int(terminal.wait_for(r"(?s)step (\d+).*Game over")[1]))
    assert lengths == {7}


@pytest.mark.parametrize(
    "game, key, axis", [("galaga", "Left", 0), ("dino", "Space", 1), ("asteroids", "Up", 0)]
)
def test_keys_move_the_player_in_a_plain_ascii_terminal(terminal, game, key, axis):
    terminal.start("play", game, "--episode", 0, locale="C")
    before = min(cell[axis] for cell in cells(terminal.screen(), "@"))

    def has_moved(screen):
        terminal.keys("r" if "Game over" in screen else key)
        now = min((cell[axis] for cell in cells(screen, "@")), default=before)
        return now > before + 1 if game == "asteroids" else now < before - 1

    terminal.wait_until(has_moved)
    assert terminal.quit()["episode"] == 0


def test_play_shows_the_champions_score_on_the_same_episode(evocade, terminal):
    scores = train(evocade, "dino")
    terminal.start("play", "dino", "--against", "run", "--episode", 1)
    terminal.keys("Left")
    shown = terminal.wait_for(r"You: [\d,]+ +The agent: ([\d,]+)")[1]
    assert int(shown.replace(",", "")) == scores[1] == terminal.quit()["agent_score"]
    assert "plays dino, not snake" in evocade("play", "snake", "--against", "run", status=2).stderr


def test_what_cannot_be_shown_is_refused(evocade):
    train(evocade, "xor")
    assert "needs a terminal" in evocade("play", "snake", status=2).stderr
    assert "by keyboard" in evocade("play", "xor", status=2).stderr
    assert "draws nothing" in evocade("watch", "run", "--svg", "a.svg", status=2).stderr


def tap(terminal, key, sums):
    """Taps a key in scenes.c, and checks the sums of the actions once they stand still."""
    before = terminal.wait_for(r"sums (\S+ \S+ \S+)")[1]
    terminal.keys(key)
    assert terminal.wait_for(rf"sums (?!{before} )(\S+ \S+ \S+) at rest")[1] == sums


def test_a_tap_is_one_step_and_a_repeating_key_is_held(evocade, terminal):
    terminal.start("play", scenes(evocade, "-DOWN_KEYS"))
    for count, key in enumerate(["Space", "Space", "Up", "Left"], 1):
        tap(terminal, key, f"{count} 0 0")

    # Two presses in quick succession last for more than their own two steps.
    def is_held(_):
        before = int(terminal.wait_for(r"sums (\d+) 0 0 at rest")[1])
        terminal.keys("Up", "Up")
        return int(terminal.wait_for(rf"sums (?!{before} )(\d+) 0 0 at rest")[1]) > before + 2

    terminal.wait_until(is_held)


@pytest.mark.parametrize(
    "layout, legend, taps",
    [
        (None, "1: rest   2: hop?[2J   3: dive", {"2": "1 0 0", "3": "3 0 0"}),
        (".actions=2", "1: action 0   2 or space: action 1", {"Space": "1 0 0"}),
        (".actions=12", "(no keys for 2 more)", {"0": "9 0 0"}),
        (
            ".controls=3",
            "left/right: control 0   down/up: control 1   1/2: control 2",
            {"Left": "-1 0 0", "Up": "-1 1 0", "1": "-1 1 -1", "d": "0 1 -1", "s": "0 0 -1"},
        ),
        (
            '.controls=1,.ranges=(const evo_range[]){{"throttle",0,2}}',
            "down/up: throttle",
            {"Up": "2 0 0", "Space": "4 0 0"},
        ),
    ],
)
def test_a_game_without_keys_of_its_own_gets_some(evocade, terminal, layout, legend, taps):
    terminal.start("play", scenes(evocade, *([f"-DLAYOUT={layout}"] if layout else [])))
    assert legend in terminal.screen()
    for key, sums in taps.items():
        tap(terminal, key, sums)


def test_the_digits_go_through_the_options(evocade, terminal):
    options = "-DOPTIONS=(const int[]){3,0,2}"
    terminal.start("play", scenes(evocade, "-DLAYOUT=.controls=3", options))
    assert "1: control 0 = 1   2: control 0 = 2   left/right: control 1" in terminal.screen()
    for key, sums in {"2": "2 0 0", "1": "3 0 0", "3": "3 0 1", "Left": "3 -1 1"}.items():
        tap(terminal, key, sums)


def test_a_key_plays_no_illegal_action(evocade, terminal):
    terminal.start("play", scenes(evocade, "-DMASKED=1", max_steps=20))
    terminal.keys("2")
    assert "sums 40 0 0" in terminal.wait_for("You:").string


def test_the_double_pole_can_be_played(terminal):
    terminal.start("play", "double-pole")
    terminal.keys("Left")
    terminal.wait_for("Game over")


@pytest.mark.parametrize("locale, accent", [("C.UTF-8", "é"), ("C", "?")])
def test_a_scenes_text_stays_text_in_the_terminal(evocade, terminal, locale, accent):
    evocade("run", scenes(evocade, max_steps=30), "--out", "run")
    terminal.start("watch", "run", locale=locale)
    screen = terminal.wait_for("Lap 3").string
    assert CLEANED_TEXT.replace("é", accent) in screen and "nowhere" not in screen
    assert f"{CUT_TEXT} " in screen
    terminal.keys("s")
    terminal.wait_until(lambda screen: CUT_TEXT not in screen)
    terminal.quit()


def test_a_scenes_text_stays_text_in_an_svg(evocade):
    evocade("run", scenes(evocade, max_steps=30), "--out", "run")
    evocade("watch", "run", "--svg", "a.svg")
    texts = ET.parse(evocade.folder / "a.svg").findall(".//{*}text[@text-anchor]")
    shown = {text.text: text for text in texts if not text.text.startswith("sums")}
    assert set(shown) - {CUT_TEXT} == {CLEANED_TEXT, "Lap 0", "Lap 1", "Lap 2", "Lap 3"}
    laps = [shown[f"Lap {n}"] for n in range(4)]
    assert {(lap.get("text-anchor"), lap.get("font-size")) for lap in laps} == {("end", "48")}
    times = [lap[0].get("keyTimes").split(";") for lap in laps]
    assert [time[1] for time in times] + ["1.00000"] == ["0.00000"] + [time[2] for time in times]


def test_a_scene_without_a_size_gets_one_that_holds_its_shapes(evocade, terminal):
    evocade("run", scenes(evocade, max_steps=30), "--out", "sized")
    evocade("watch", "sized", "--svg", "sized.svg")
    evocade("run", scenes(evocade, "-DWIDTH=0", "-DSHIFT=-100", max_steps=30), "--out", "run")
    evocade("watch", "run", "--svg", "a.svg")
    assert (evocade.folder / "a.svg").read_text() == (evocade.folder / "sized.svg").read_text()
    evocade("report", "run")
    terminal.start("watch", "run")
    assert "sums" in terminal.screen()


@pytest.mark.parametrize("width", ["-5", "INFINITY"])
def test_an_impossible_size_is_refused_with_the_cure(evocade, width):
    evocade("run", scenes(evocade, f"-DWIDTH={width}", max_steps=30), "--out", "run")
    error = evocade("watch", "run", "--svg", "a.svg", status=2).stderr
    assert f"{float(width):g} wide" in error and "set scene->width and scene->height" in error
