"""Takes the examples out of the manual's pages."""

import re
from dataclasses import dataclass

from harness import ROOT

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]

PIECE = re.compile(
    r"^ *```(?P<language>\w*)\n(?P<block>.*?)^ *```|^#+ (?P<heading>[^\n]*)|`(?P<span>[^`]+)`",
    re.M | re.S,
)
PROGRAMS = "evocade|mpirun|sbatch|srun|pytest|python3?|pip|cc|cmake|cpack|pkg-config|h5ls|sudo"
# Within a sentence, a command is a program with arguments, or a test's script.
COMMAND = re.compile(rf"(\w+=\S+ )*({PROGRAMS}|(build|jobs|tests|bench)/\S+) |tests/\S+\.sh$")


@dataclass
class Example:
    place: str  # such as "library.md#agents"
    language: str  # "inline" for a command within a sentence
    text: str


def anchor(heading):
    return re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-")


def examples(page):
    place = page.name
    for piece in PIECE.finditer(page.read_text()):
        if piece["heading"]:
            place = f"{page.name}#{anchor(piece['heading'])}"
        elif piece["span"]:
            if COMMAND.match(span := " ".join(piece["span"].split())):
                yield Example(place, "inline", span)
        elif piece["language"] not in ("", "text"):  # which are diagrams and transcripts
            yield Example(place, piece["language"], piece["block"])


def lines(script):
    """With continued lines joined."""
    return script.replace("\\\n", "").splitlines()


def bare(line):
    """Without its comment and its alignment."""
    return " ".join(re.sub(r"\s#.*", "", line).split())
