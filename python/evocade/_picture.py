"""A game's list of shapes as an RGB image, in the colours of `evocade watch`."""

import cmath
import itertools
import math
import re
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from ._library import Scene, Shape

CIRCLE, BOX, LINE, ARROW, LABEL, CHARACTERS = range(6)
LABEL_SHAPES = 5  # hold the longest text
LONG_SIDE = 640
BACKDROP = "#0d1220"
COLOURS = ["#5b6785", "#4fe0b0", "#ff7a6b", "#c39bff", "#ffd166", "#f2f6ff", "#35598f"]  # by role
DART = [1.2, -0.9 + 0.9j, -0.4, -0.9 - 0.9j]
ANCHORS = {0.0: "lm", 1.0: "mm", 2.0: "rm"}  # by evo_align
UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufffd-\uffff]")


def read_text(after_label: Sequence[Shape]) -> str:
    """As evo_read_text, with "?" for control characters and invalid bytes."""
    parts = itertools.takewhile(lambda shape: shape.figure == CHARACTERS, after_label)
    numbers = [n for shape in parts for n in (shape.x, shape.y, shape.a, shape.b)]
    data = b"".join((int(n) if 0 <= n < 2**24 else 0).to_bytes(3, "little") for n in numbers)
    return UNPRINTABLE.sub("?", data.partition(b"\0")[0].decode(errors="replace"))


def paint_label(pen: ImageDraw.ImageDraw, label: Shape, text: str, zoom: float) -> None:
    x, y, size = zoom * label.x, zoom * label.y, zoom * label.a
    in_reach = math.hypot(x, y) < 16 * LONG_SIDE and size > 0
    if in_reach and label.b in ANCHORS and 0 <= label.role < len(COLOURS):
        font = ImageFont.load_default(min(max(size, 1), LONG_SIDE))
        pen.text((x, y), text, COLOURS[label.role], font, ANCHORS[label.b])


def paint(scene: Scene) -> NDArray[np.uint8]:
    zoom = LONG_SIDE / max(scene.width, scene.height)
    # Video encoders want even sides.
    width, height = (2 * round(side * zoom / 2) for side in (scene.width, scene.height))
    image = Image.new("RGB", (width, height), BACKDROP)
    pen = ImageDraw.Draw(image)
    shapes = scene.shapes[: scene.count]
    for shape in shapes:
        if shape.figure > ARROW:
            continue
        x, y, a, b = (zoom * value for value in (shape.x, shape.y, shape.a, shape.b))
        colour = COLOURS[shape.role]
        if shape.figure == CIRCLE:
            pen.ellipse((x - a, y - a, x + a, y + a), colour)
        elif shape.figure == BOX:
            pen.rectangle((x, y, x + a, y + b), colour)
        elif shape.figure == LINE:
            pen.line((x, y, a, b), colour, width=2)
        else:
            corners = [complex(x, y) + point * cmath.rect(a, shape.b) for point in DART]
            pen.polygon([(corner.real, corner.imag) for corner in corners], colour)
    for i, shape in enumerate(shapes):
        if shape.figure == LABEL:
            paint_label(pen, shape, read_text(shapes[i + 1 : i + 1 + LABEL_SHAPES]), zoom)
    return np.array(image)
