"""A viewer on an X server of its own, with xdotool for hands and the server's pixels for eyes."""

import os
import re
import struct
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

Pixel = tuple[int, int]
WIDTH, HEIGHT = 1280, 660
PATIENCE_SECONDS = 300


def wait_until(is_so: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not is_so():
        if time.monotonic() > deadline:
            raise TimeoutError("it never came about")
        time.sleep(0.05)


class Screen:
    def __init__(self, cleanup: ExitStack, arguments: str) -> None:
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.environment = {name: value for name, value in os.environ.items() if name != "WAYLAND_DISPLAY"}
        server = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor"]
        self.server = self.start(
            [*server, "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", str(self.folder)]
        )
        self.environment["DISPLAY"] = ":" + self.read_line(self.server)
        self.viewer = self.start([os.environ["GPUDUEL"], "view", *arguments.split()])
        wait_until(self.is_shown)

    def start(self, command: list[str]) -> "subprocess.Popen[str]":
        process = subprocess.Popen(
            command, env=self.environment, cwd=self.folder, stdout=subprocess.PIPE, text=True
        )
        self.cleanup.enter_context(process)
        self.cleanup.callback(process.terminate)
        return process

    @staticmethod
    def read_line(process: "subprocess.Popen[str]") -> str:
        assert process.stdout
        line: str = process.stdout.readline()
        assert line, f"{process.args!r} has ended"
        return line.strip()

    def is_shown(self) -> bool:
        assert self.viewer.poll() is None, "the viewer has ended"
        search = ["xdotool", "search", "--onlyvisible", "--name", "gpuduel view"]
        return subprocess.run(search, env=self.environment, capture_output=True).returncode == 0

    def do(self, *words: object) -> None:
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def keys(self, *keys: str) -> None:
        self.do("key", *keys)

    def point(self, pixel: Pixel) -> None:
        self.do("mousemove", *pixel)

    def click(self, pixel: Pixel, button: int = 1) -> None:
        self.do("mousemove", *pixel, "click", button)

    def drag(self, start: Pixel, end: Pixel, button: int = 1) -> None:
        self.do("mousemove", *start, "mousedown", button, "mousemove", *end, "mouseup", button)

    def report(self) -> str:
        """The viewer takes events in order, so this waits for all that came before."""
        self.keys("p")
        lines = [self.read_line(self.viewer)]
        while not lines[-1].startswith("view:"):
            lines.append(self.read_line(self.viewer))
        return "\n".join(lines)

    def read(self, pattern: str) -> str:
        """The pattern's first group, in a fresh report."""
        report = self.report()
        found = re.search(pattern, report)
        assert found, f"no {pattern!r} in:\n{report}"
        return found[1]

    def read_at(self, pixel: Pixel, pattern: str) -> str:
        self.point(pixel)
        return self.read(pattern)

    def colour_at(self, pixel: Pixel) -> tuple[int, int, int]:
        with (self.folder / "Xvfb_screen0").open("rb") as dump:  # In the format of xwd.
            header = struct.unpack(">25I", dump.read(100))
            header_bytes, line_bytes, palette_entries = header[0], header[12], header[19]
            dump.seek(header_bytes + 12 * palette_entries + pixel[1] * line_bytes + 4 * pixel[0])
            blue, green, red = dump.read(3)
        return red, green, blue
