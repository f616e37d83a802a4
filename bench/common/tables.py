"""Figures and tables in Markdown."""

from collections.abc import Iterable, Iterator


def figure(value: float) -> str:
    """To three digits, which is already more than a shared machine repeats."""
    rounded = float(f"{value:.3g}")
    return f"{rounded:,.0f}" if rounded >= 100 else f"{rounded:#.3g}"


def millions(value: float) -> str:
    return figure(value / 1e6)


def duration(seconds: float) -> str:
    for unit, size in ("s", 1), ("ms", 1e-3), ("µs", 1e-6):
        if seconds >= size:
            return f"{figure(seconds / size)} {unit}"
    return f"{figure(seconds * 1e9)} ns"


def row(*cells: object) -> str:
    return f"| {' | '.join(map(str, cells))} |"


def table(head: Iterable[str], rows: Iterable[Iterable[object]]) -> Iterator[str]:
    """Each line comes as soon as its row is measured. A blank one follows the last."""
    titles = list(head)
    yield row(*titles)
    yield row(*["---"] * len(titles))
    for cells in rows:
        yield row(*cells)
    yield ""
