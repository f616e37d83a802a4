"""Damages a real checkpoint in many ways, and has `evocade inspect` read each copy.

Usage: python3 tests/soak/damage.py build/evocade CHECKPOINT [COPIES [SEED]]

Each copy must be refused as damaged. One that is accepted must be the same to h5py as the original:
some bytes of an HDF5 file are unused.
"""

import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import h5py  # type: ignore[import-untyped]

KINDS = ["flipped byte", "zeroed block", "truncation"]


def damage(whole: bytes, kind: str, chance: random.Random) -> bytes:
    at = chance.randrange(len(whole))
    if kind == "truncation":
        return whole[:at]
    if kind == "flipped byte":
        patch = bytes([whole[at] ^ chance.randrange(1, 256)])
    else:
        size = chance.choice([8, 64, 512, 4096])
        at -= at % size
        patch = bytes(min(size, len(whole) - at))
    return whole[:at] + patch + whole[at + len(patch) :]


def same_contents(original: str, copy: Path) -> bool:
    with h5py.File(original) as old, h5py.File(copy) as new:
        names: list[str] = []
        old.visit(names.append)
        arrays = [(old[x][...], new[x][...]) for x in names if isinstance(old[x], h5py.Dataset)]
        return dict(old.attrs) == dict(new.attrs) and all(
            (a.dtype, a.shape, a.tobytes()) == (b.dtype, b.shape, b.tobytes()) for a, b in arrays
        )


def verdict(program: str, copy: Path, original: str) -> str:
    try:
        read = subprocess.run([program, "inspect", copy], capture_output=True, timeout=60)
    except subprocess.TimeoutExpired:
        return "HANG"
    if read.returncode == 0:
        return "harmless" if same_contents(original, copy) else "MISREAD"
    return "refused" if read.returncode == 2 and b"is damaged" in read.stderr else "CRASH"


def main(program: str, checkpoint: str, copies: str = "2100", seed: str = "1") -> int:
    whole = Path(checkpoint).read_bytes()
    chance = random.Random(int(seed))
    tally: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder) / "copy.h5"
        for n in range(int(copies)):
            kind, damaged = KINDS[n % len(KINDS)], whole
            while damaged == whole:  # a block may be zeros already
                damaged = damage(whole, kind, chance)
            copy.write_bytes(damaged)
            tally[kind, verdict(program, copy, checkpoint)] += 1
    for (kind, result), count in sorted(tally.items()):
        print(f"{kind}: {count} {result}")
    return any(result.isupper() for _, result in tally)


if __name__ == "__main__":
    if not 3 <= len(sys.argv) <= 5:
        sys.exit(__doc__)
    sys.exit(main(*sys.argv[1:]))
