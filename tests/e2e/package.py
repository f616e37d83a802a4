"""Makes `import evocade` find the checkout's package and the build's library."""

import os
import sys

from harness import BUILD, ROOT

VARIABLES = {
    "EVOCADE_LIBRARY": str(BUILD / "libevocade.so"),
    "PYTHONPATH": os.pathsep.join(str(ROOT / folder) for folder in ("python", "tests/e2e")),
    "OMP_NUM_THREADS": "1",
}


def import_evocade():
    os.environ["EVOCADE_LIBRARY"] = VARIABLES["EVOCADE_LIBRARY"]
    sys.path.insert(0, str(ROOT / "python"))
    import evocade

    return evocade
