"""An episode as an animated GIF of bounded size, from the environment's own rendering."""

import io
from typing import Any

import gymnasium
import numpy as np
from PIL import Image

from ._library import BadInput
from ._making import Env

LONG_SIDE, MOST_FRAMES = 480, 400
SHORTEST_MS, LONGEST_MS = 40, 500  # that a frame is shown
LAST_MS = 1000


def cannot_render(reason: object) -> BadInput:
    advice = ""
    if any(word in str(reason) for word in ("OpenGL", "GLFW", "gladLoadGL", "DISPLAY")):
        advice = ". Without a display, MuJoCo needs MUJOCO_GL=egl or osmesa, and that library"
    return BadInput(f"the environment cannot render: {str(reason).rstrip('.')}{advice}")


class Video:
    """The frames of evenly spaced steps. It skips more steps as the episode goes on."""

    def __init__(self, first_step: int) -> None:
        self._first_step = first_step
        self._frames: list[Image.Image] = []

    def start(self, env: Env) -> None:
        self._env, self._step = env, -self._first_step
        self._step_ms = 1000 / (env.metadata.get("render_fps") or 30)
        self._stride = max(1, round(SHORTEST_MS / self._step_ms))
        self._frames.clear()

    def see_step(self) -> None:
        """After the reset, and after each step."""
        if self._step >= 0 and self._step % self._stride == 0:
            self._frames.append(self._render())
        if len(self._frames) > MOST_FRAMES:
            self._frames, self._stride = self._frames[::2], self._stride * 2
        self._step += 1

    def finish(self, most_bytes: int) -> tuple[bytes, tuple[int, int]]:
        """The file, and its width and height."""
        last = self._render()
        while len(gif := self._encode(last)) > most_bytes and self._frames:
            self._frames, self._stride = self._frames[:-1:2], self._stride * 2
        return gif, last.size

    def _render(self) -> Image.Image:
        try:
            pixels: Any = np.asarray(self._env.render())
        except Exception as error:
            raise cannot_render(f"{type(error).__name__}: {error}") from error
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
