"""Measures sections of docs/performance.md and rewrites them. bench/run.sh starts this."""

import argparse
import importlib
import importlib.metadata
import platform
import re
import sys
import time
import traceback
from pathlib import Path

from common.programs import BUILD, ROOT, execute
from common.timing import effort

PAGE = ROOT / "docs/performance.md"
SECTION = re.compile(r"(<!-- bench/run\.sh (\w+) -->\n).*?(<!-- end -->)", re.S)


def machine() -> str:
    facts = dict(re.findall(r"^(.*?)\s*: (.*)$", Path("/proc/cpuinfo").read_text(), re.M))
    processor = facts.get("model name", platform.machine())
    if "cpu family" in facts:
        processor += f" (family {facts['cpu family']}, model {facts['model']})"
    (compiler,) = re.findall(
        r"^CMAKE_C_COMPILER:\w+=(.*)", (BUILD / "CMakeCache.txt").read_text(), re.M
    )
    version = execute(compiler, "-v").errors
    built_by = re.findall(r"(\w+) version ([\d.]+)", version)[0]
    return f"one core of {processor}, built by {' '.join(built_by)}"


def measure(name: str) -> str:
    """The section's text, which is printed as it comes."""
    section, lines = importlib.import_module(f"sections.{name}"), []
    for line in section.measure():
        print(line, flush=True)
        lines.append(line)
    versions = [f"{package} {importlib.metadata.version(package)}" for package in section.PACKAGES]
    beside = f"; with {', '.join(versions)}" if versions else ""
    return "\n".join(["", *lines, f"`bench/run.sh {name}`, on {machine()}{beside}.", "", ""])


def rewrite(name: str, text: str) -> None:
    def replacement(found: re.Match[str]) -> str:
        return found[1] + text + found[3] if found[2] == name else found[0]

    PAGE.write_text(SECTION.sub(replacement, PAGE.read_text("utf-8")), "utf-8")


def main() -> None:
    known = [found[2] for found in SECTION.finditer(PAGE.read_text("utf-8"))]
    parser = argparse.ArgumentParser(prog="bench/run.sh", description="Rewrites " + PAGE.name)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(known))
    parser.add_argument("--quick", action="store_true", help="print rough figures; write nothing")
    options = parser.parse_args()
    if unknown := set(options.sections) - set(known):
        parser.error(f"no section is called {', '.join(unknown)}; there are {', '.join(known)}")
    if options.quick:
        effort.rounds, effort.seconds, effort.quick = 1, 0.05, True

    failed, began = [], time.monotonic()
    for name in options.sections or known:
        print(f"== {name} (at {time.monotonic() - began:.0f} s)\n", flush=True)
        try:
            text = measure(name)
        except Exception:  # the other sections are still worth having
            traceback.print_exc()
            failed.append(name)
            continue
        if not options.quick:
            rewrite(name, text)
    print(f"== done (at {time.monotonic() - began:.0f} s)")
    if failed:
        sys.exit(f"These failed, and their tables are as they were: {', '.join(failed)}")


if __name__ == "__main__":
    main()
