"""A game's list of shapes as an RGB image, in the colours of `evocade watch`."""

import cmath

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from ._library import Scene

CIRCLE, BOX, LINE = range(3)
LONG_SIDE = 640
BACKDROP = "#0d1220"
COLOURS = ["#5b6785", "#4fe0b0", "#ff7a6b", "#c39bff", "#ffd166", "#f2f6ff", "#35598f"]  # by role
DART = [1.2, -0.9 + 0.9j, -0.4, -0.9 - 0.9j]


def paint(scene: Scene) -> NDArray[np.uint8]:
    zoom = LONG_SIDE / max(scene.width, scene.height)
    # Video encoders want even sides.
    width, height = (2 * round(side * zoom / 2) for side in (scene.width, scene.height))
    image = Image.new("RGB", (width, height), BACKDROP)
    pen = ImageDraw.Draw(image)
    for shape in scene.shapes[: scene.count]:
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
    return np.array(image)
