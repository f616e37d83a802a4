"""An episode as an animated GIF of bounded size, from the environment's own rendering."""

import io
import os
import sys
from typing import Any

import gymnasium
import numpy as np
from PIL import Image

from ._library import BadInput
from ._making import Env

LONG_SIDE, MOST_FRAMES = 480, 400
SHORTEST_MS, LONGEST_MS = 40, 500  # that a frame is shown
LAST_MS = 1000

_mujoco_failures: list[str] = []  # once OpenGL has failed, a second try aborts the process


def cannot_render(reason: str) -> BadInput:
    return BadInput(f"the environment cannot render: {reason}")


def allow_for_no_display() -> None:
    """MuJoCo would try to open a window. Before its import, this could make that fail."""
    displays = {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if sys.platform == "linux" and not displays and "mujoco" in sys.modules:
        os.environ.setdefault("MUJOCO_GL", "egl")


def _pixels_of(env: Env) -> Any:
    in_mujoco = any("mujoco" in base.__module__ for base in type(env.unwrapped).__mro__)
    if in_mujoco and _mujoco_failures:
        raise cannot_render(_mujoco_failures[0])
    try:
        return np.asarray(env.render())
    except Exception as error:
        reason = f"{type(error).__name__}: {error}"
        if in_mujoco:
            reason += ". Without a display, MuJoCo needs EGL, or OSMesa and MUJOCO_GL=osmesa"
            _mujoco_failures.append(reason)
        raise cannot_render(reason) from error


class Video:
    """The frames of evenly spaced steps. It skips more steps as the episode goes on."""

    def __init__(self, first_step: int) -> None:
        self._first_step = first_step
        self._frames: list[Image.Image] = []
        self._refusal: BadInput | None = None

    def start(self, env: Env) -> None:
        self._env, self._step = env, -self._first_step
        self._step_ms = 1000 / (env.metadata.get("render_fps") or 30)
        self._stride = max(1, round(SHORTEST_MS / self._step_ms))
        self._frames.clear()

    def see_step(self) -> None:
        """After the reset, and after each step."""
        if self._step >= 0 and self._step % self._stride == 0 and not self._refusal:
            try:
                self._frames.append(self._render())
            except BadInput as refusal:  # it is no failure of the episode
                self._refusal = refusal
        if len(self._frames) > MOST_FRAMES:
            self._frames, self._stride = self._frames[::2], self._stride * 2
        self._step += 1

    def finish(self, most_bytes: int) -> tuple[bytes, tuple[int, int]]:
        """The file, and its width and height."""
        if self._refusal:
            raise self._refusal
        last = self._render()
        while len(gif := self._encode(last)) > most_bytes and self._frames:
            self._frames, self._stride = self._frames[:-1:2], self._stride * 2
        return gif, last.size

    def _render(self) -> Image.Image:
        pixels = _pixels_of(self._env)
        if pixels.ndim != 3 or pixels.shape[2] not in (3, 4) or not pixels.size:
            raise cannot_render(f"render() gave the shape {pixels.shape}, not (height, width, 3)")
        image = Image.fromarray(pixels[..., :3].astype(np.uint8))
        image.thumbnail((LONG_SIDE, LONG_SIDE))
        return image.quantize(method=Image.Quantize.FASTOCTREE)

    def _encode(self, last: Image.Image) -> bytes:
        pause = int(min(max(self._step_ms * self._stride, SHORTEST_MS), LONGEST_MS))
        first, *rest = *self._frames, last
        file, pauses = io.BytesIO(), [pause] * len(rest) + [LAST_MS]
        first.save(file, "GIF", save_all=True, append_images=rest, duration=pauses, loop=0)
        return file.getvalue()


class Filmed(gymnasium.Wrapper[Any, Any, Any, Any]):
    def __init__(self, env: Env, video: Video) -> None:
        super().__init__(env)
        self._video = video

    def reset(self, **keywords: Any) -> Any:
        answer = self.env.reset(**keywords)
        self._video.start(self.env)
        self._video.see_step()
        return answer

    def step(self, action: Any) -> Any:
        answer = self.env.step(action)
        self._video.see_step()
        return answer
