"""Games as users write them, and how users build them."""

import subprocess
from pathlib import Path

from harness import ROOT

GUESTS = Path(__file__).parent
EXAMPLES = ROOT / "examples"


def build(source, output, *flags):
    warnings = ["-Wall", "-Wextra", "-Werror"]
    command = ["cc", "-O1", *warnings, f"-I{ROOT}/include", source, "-o", output, *flags, "-lm"]
    subprocess.run(command, check=True)
    return output


def build_plugin(source, output, *flags):
    return build(source, output, "-shared", "-fPIC", *flags)
