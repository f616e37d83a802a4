"""The manual keeps up with the program."""

import re
import subprocess
import sys

from harness import PROGRAM, ROOT
from manual import PAGES, anchor


def test_the_settings_page_is_current():
    script = ROOT / "docs/make_settings.py"
    made = subprocess.check_output([sys.executable, script, PROGRAM], text=True)
    assert made == (ROOT / "docs/settings.md").read_text(), f"run {script}"


def anchors(page):
    return set(map(anchor, re.findall(r"^#+ (.*)", page.read_text(), re.M)))


def test_every_link_and_named_file_exists():
    missing = []
    for page in PAGES:
        text = page.read_text()
        for link in re.findall(r'(?:\]\(|src=")([^)":]+)[)"]', text):
            path, _, heading = link.partition("#")
            target = page.parent / path if path else page
            if not target.exists() or (heading and heading not in anchors(target)):
                missing.append((page.name, link))
        named = re.findall(
            r"(?<![\w/])(?:bench|configs|examples|jobs|src|tests)/[\w/-]+\.\w+", text
        )
        missing += [(page.name, n) for n in named if n.islower() and not (ROOT / n).exists()]
    assert not missing
