"""The report, in headless Chromium."""

import csv
import functools
import json
import shutil
import statistics
import xml.etree.ElementTree as ET

import gymnasium
import pytest
from harness import Evocade, history, sets
from package import import_evocade
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.support.ui import WebDriverWait
from user_code import CLEANED_TEXT, CUT_TEXT, bandit, scenes

HOSTILE = "</script><b>"
CONFIG = {
    "game": {"name": "asteroids"},
    "method": {"name": "neat", "population": 30},
    "evaluation": {"episodes": 3, "validation_episodes": 10, "test_episodes": 20},
    "stop": {"generations": 12},
}


class Page:
    def __init__(self, downloads):
        options = webdriver.ChromeOptions()
        for flag in ("headless=new", "no-sandbox", "disable-gpu", "disable-background-networking"):
            options.add_argument("--" + flag)
        options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND")
        options.add_experimental_option("prefs", {"download.default_directory": str(downloads)})
        options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
        self.driver = webdriver.Chrome(
            options, webdriver.ChromeService(shutil.which("chromedriver"))
        )
        self.downloads = downloads

    def open(self, evocade, *paths, width=1280):
        self.file = evocade.folder / evocade.json("report", *paths)["file"]
        self.driver.set_window_size(width, 900)
        self.driver.get_log("performance")
        self.driver.get(self.file.as_uri())
        self.wait(lambda: self.script("return !document.querySelector('.figure:empty')"))

    def wait(self, condition):
        return WebDriverWait(self.driver, 60, 0.05).until(lambda _: condition())

    def script(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def find(self, selector):
        return self.driver.find_element(By.CSS_SELECTOR, selector)

    def press(self, card, label):
        self.driver.find_element(By.XPATH, f"//*[@data-card='{card}']//button[.='{label}']").click()

    def slide(self, label, value):
        slider = self.find(f"input[aria-label={label}]")
        self.script("arguments[0].value = arguments[1]; arguments[0].oninput()", slider, value)

    def save(self, card, kind):
        path = self.downloads / f"{card}.{kind.lower()}"
        path.unlink(missing_ok=True)
        self.press(card, kind)
        self.wait(lambda: path.exists() and path.stat().st_size)
        return list(csv.DictReader(path.open())) if kind == "CSV" else ET.parse(path)

    def assert_sound(self):
        assert self.driver.get_log("browser") == []
        events = [
            json.loads(entry["message"])["message"] for entry in self.driver.get_log("performance")
        ]
        urls = {
            e["params"]["request"]["url"]
            for e in events
            if e["method"] == "Network.requestWillBeSent"
        }
        assert {url for url in urls if not url.startswith(("data:", "blob:", "chrome"))} == {
            self.file.as_uri()
        }
        text = self.script("return document.querySelector('main').innerHTML")
        assert "NaN" not in text and "undefined" not in text
        assert self.script("return document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    opened = Page(tmp_path_factory.mktemp("downloads"))
    yield opened
    opened.driver.quit()


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    evocade = Evocade(tmp_path_factory.mktemp("trained"))
    evocade("run", evocade.config(CONFIG), "--out", "run")
    return evocade


def test_the_numbers_are_those_of_the_history(page, trained):
    page.open(trained, "run")
    rows, result = history(trained.folder / "run"), trained.json("inspect", "run")
    for saved, row in zip(page.save("learning", "CSV"), rows, strict=True):
        for key in ("generation", "steps", "seconds", "best", "mean", "validation"):
            assert float(saved[key] or 0) == float(row[key] or 0)
    assert float(page.find(".tile .value").text.replace(",", "")) == pytest.approx(
        result["test_score"], rel=1e-3
    )

    # Read the curve back through two marks whose values are known.
    marks = {
        g.get("data-mark"): g[0] for g in page.save("learning", "SVG").findall(".//*[@data-mark]")
    }
    idle_y, test_y = (
        float(marks["idle"].get("d").split()[1].split("H")[0]),
        float(marks["test"].get("cy")),
    )
    idle = result["baselines"]["idle"]["mean"]
    per_pixel = (result["test_score"] - idle) / (test_y - idle_y)
    drawn = [
        idle + (float(point.split(",")[1]) - idle_y) * per_pixel
        for point in marks["training best"].get("points").split()
    ]
    assert drawn == pytest.approx([float(row["best"]) for row in rows], abs=abs(per_pixel) * 0.06)
    page.assert_sound()


def test_the_replay_moves_and_ends_on_evals_score(page, trained):
    page.open(trained, "run")

    def picture():
        return page.script("return document.querySelector('canvas').toDataURL()")

    first = picture()
    page.wait(lambda: picture() != first)
    replays = page.script("return DATA.runs[0].replays.map((f) => [f.generation, f.episode])")
    assert len(replays) > 1
    for n, (generation, episode) in enumerate(replays):
        page.slide("Champion", n)
        page.slide("Time", 1e6)
        totals = [
            count
            and count
            * trained.json("eval", "run", "--generation", generation, "--episodes", count)["mean"]
            for count in (episode, episode + 1)
        ]
        assert page.find("[data-role=clock]").text.endswith(f": {totals[1] - totals[0]:,.0f}")
    page.slide("Time", 0)
    with_sensors = picture()
    page.find("input[type=checkbox]").click()
    assert picture() != with_sensors
    ship = page.script("return [...decodeReplay(DATA.runs[0].replays[0].shapes)[0].slice(-4)]")
    assert ship == [1024, 768, 26, 0], "at the centre, radius 10 of 800, heading 0"
    page.assert_sound()


def test_a_sweep_groups_seeds_flags_the_unfinished_and_keeps_names_as_text(page, evocade):
    config = evocade.config(CONFIG)
    scores = {}
    for population in (10, 20):
        for seed in range(3):
            options = sets({"seed": seed, "method.population": population})
            summary = evocade.json("run", config, "--out", f"sweep/={population}-{seed}", *options)
            scores.setdefault(population, []).append(summary["test_score"])
    endless = sets({"seed": 9, "method.population": 10, "stop.generations": 0})
    evocade("run", config, "--out", f"sweep/{HOSTILE}", "--time-limit", 0.1, *endless, status=75)
    page.open(evocade, "sweep")

    assert HOSTILE in page.find(".warning").text and not page.driver.find_elements(By.TAG_NAME, "b")
    runs = {row["run"]: row["status"] for row in page.save("runs", "CSV")}
    assert runs[HOSTILE] == "stopped" and runs["'=10-0"] == "finished"
    page.press("learning-across-seeds", "evaluations")
    for row, population in zip(page.save("variants", "CSV"), scores, strict=True):
        assert row["variant"] == f"population {population}"
        assert int(row["unfinished"]) == (population == 10)
        assert float(row["final test"]) == statistics.median(scores[population])
        # Of three values, each extreme is the median of 7 resamples in 27.
        assert (float(row["95% from"]), float(row["to"])) == (
            min(scores[population]),
            max(scores[population]),
        )
    at_budget = [
        float(history(evocade.folder / f"sweep/=20-{seed}")[5]["validation"]) for seed in range(3)
    ]
    assert float(row["validation at 120 evaluations"]) == statistics.median(at_budget)
    # Binomial tails put the 2.5% points of the median of 0..100 at 40.7 and 59.3.
    interval = page.script("return medianOf(range(101))")
    assert interval["median"] == 50 and 39 <= interval["low"] <= 42 and 58 <= interval["high"] <= 61
    page.assert_sound()


@pytest.mark.parametrize(
    "game, method, cards",
    [
        ("xor", {"name": "neat"}, ["species"]),
        ("double-pole", {"name": "neat", "recurrent": True}, ["replay"]),
        ("dino", {"name": "ga"}, ["replay"]),
        ("cartpole", {"name": "cmaes", "recurrent": True, "change_gain": 9}, ["inside-the-method"]),
        ("snake", {"name": "es", "population": 8, "hidden": [64, 64]}, ["replay"]),
        ("galaga", {"name": "nsga2", "population": 20}, ["pareto-front", "test-episodes"]),
        ("snake", {"name": "dqn", "warmup_steps": 0}, ["inside-the-method"]),
    ],
)
def test_every_game_and_method_fits_a_phone(page, evocade, game, method, cards):
    config = CONFIG | {"game": {"name": game}, "method": method, "stop": {"generations": 3}}
    evocade("run", evocade.config(config), "--out", "run")
    page.open(evocade, "run", width=390)
    for card in ["learning", "the-champion-s-network", "where-the-time-went", "settings", *cards]:
        assert page.find(f"[data-card={card}]").is_displayed()
    page.assert_sound()


def test_a_live_run_and_one_without_a_generation(page, evocade):
    config = evocade.config(CONFIG | {"stop": {"generations": 0}})
    with evocade.start("run", config, "--out", "live", "--progress", "none") as process:
        try:
            page.wait((evocade.folder / "live/champion.json").exists)
            evocade("report", "live")
            page.open(evocade, "live")
        finally:
            process.terminate()
    assert page.find(".status").text == "running" and page.find("canvas")
    page.assert_sound()
    evocade("run", config, "--out", "empty", "--time-limit", "0.000001", status=75)
    page.open(evocade, "empty")
    page.assert_sound()
    assert "found no run" in evocade("report", "empty/checkpoints", status=2).stderr


def test_a_long_history_is_thinned_to_true_rows(page, trained):
    folder = shutil.copytree(trained.folder / "run", trained.folder / "long")
    header = (folder / "history.csv").read_text().splitlines()[0]
    tail = ",1" * (header.count(",") - 6)
    lines = [f"{n},{n},{n},{n},{n % 977},{n % 13},{n // 7001}{tail}" for n in range(1, 100001)]
    (folder / "history.csv").write_text("\n".join([header, *lines, "100001,torn"]))
    page.open(trained, "long")
    rows = {int(row["generation"]): row for row in page.save("learning", "CSV")}
    assert {1, 7001, 98014, 100000} <= set(rows) and max(rows) == 100000 and len(rows) < 1100
    assert all(int(row["best"]) == n % 977 for n, row in rows.items())
    assert page.file.stat().st_size < 3e6
    page.assert_sound()


def test_the_heading_has_the_name_that_a_users_game_gave_itself(page, trained):
    result = shutil.copytree(trained.folder / "run", trained.folder / "named") / "result.json"
    result.write_text(json.dumps(json.loads(result.read_text()) | {"game": HOSTILE}))
    page.open(trained, "named")
    assert page.find("h1").text == f"{HOSTILE} · neat"


def test_failures_and_a_game_that_is_unrepeatable_or_changed_are_pointed_out(page, evocade):
    evocade(
        "run",
        bandit(evocade, "'nan' if seed % 4 == 0 else random.random()", "import random"),
        "--out=run",
    )
    with (evocade.folder / "bandit.py").open("a") as game:
        game.write("# edited")
    page.open(evocade, "run")
    text, test = page.find("main").text, evocade.json("inspect", "run")["test"]
    assert f"100 episodes; {test['failed_episodes']} failed" in text
    assert "not repeatable" in text and "The game has changed" in text
    page.assert_sound()


def test_environments_are_told_apart_in_a_folder_that_has_a_configuration(page, evocade):
    config = {
        "game": {"max_steps": 5},
        "method": {"name": "ga", "population": 4},
        "stop": {"generations": 2},
    }
    evocade.config(config)
    for n, (task, keywords) in enumerate(
        [("Pendulum-v1", {"g": 2}), ("Pendulum-v1", {"g": 20}), ("CartPole-v1", {})]
    ):
        import_evocade().run(
            config,
            functools.partial(gymnasium.make, task, **keywords),
            out=evocade.folder / f"run{n}",
            progress=False,
        )
    page.open(evocade, ".")
    assert page.find(".tiles").text.split("\n")[:6] == [
        "Runs",
        "3",
        "3 finished",
        "Variants",
        "3",
        "on 2 games",
    ]
    assert '{"g":20}' in page.find("main").text
    page.assert_sound()


def test_the_replay_writes_a_scenes_text(page, evocade):
    evocade("run", scenes(evocade, max_steps=30), "--out", "run")
    page.open(evocade, "run")
    written = page.script("""
        const time = document.querySelector("input[aria-label=Time]"), written = {};
        const pen = document.querySelector(".replay canvas").getContext("2d");
        pen.fillText = (text, x) => (written[text] = [x, pen.textAlign, pen.fillStyle]);
        time.value = time.max;
        time.oninput();
        return written;""")
    assert written["Lap 3"] == [round(390 / 400 * 2048), "right", "#ffd166"]
    assert len(written) == 4 and {CLEANED_TEXT, CUT_TEXT} < set(written)
    page.assert_sound()


def test_the_network_has_an_output_for_each_option(page, evocade):
    config = scenes(evocade, "-DLAYOUT=.controls=3", "-DOPTIONS=(const int[]){3,0,2}", max_steps=9)
    evocade("run", config, "--out", "run")
    page.open(evocade, "run")
    labels = page.script(
        "return [...document.querySelectorAll('text title')].map(x => x.innerHTML)"
    )
    assert labels[-4:] == ["control 0 = 2", "control 1", "control 2 = 0", "control 2 = 1"]
    page.assert_sound()
