"""Drives the viewer's window under Xvfb with real mouse and key events. GPUDUEL names the program."""

import os
import shutil
import subprocess
import sys
import unittest
from contextlib import ExitStack

from screen import Pixel, Screen, wait_until

# The controls, in a window of the first size.
PAUSE, STEP, RESET = (50, 27), (130, 27), (210, 27)
TILT_SLIDER_END = (1182, 27)
VARIANT_LISTS = (100, 75), (520, 75)
FIRST_VARIANTS = (100, 105), (520, 105)
FIRST_OPTION = (85, 593)

LEFT, MIDDLE, RIGHT, WHEEL_UP = 1, 2, 3, 4
COLDEST, HOTTEST = (68, 1, 84), (253, 231, 37)
STEPS = r"step (\d+),"
CELL = r"cursor: (row \d+, column \d+)"


def in_pane(pane: int, across: float, down: float) -> Pixel:
    return 16 + 421 * pane + int(405 * across), 96 + int(404 * down)


class WindowTest(unittest.TestCase):
    def open(self, arguments: str) -> Screen:
        """Paused, and at its first step."""
        screen = Screen(self.enterContext(ExitStack()), arguments + " --on cuda-sim")
        screen.click(PAUSE)
        screen.click(RESET)
        self.assertEqual(screen.read(r"view: (\w+)"), "paused")
        self.assertEqual(screen.read(STEPS), "0")
        return screen

    def type_first_option(self, screen: Screen, text: str) -> None:
        screen.click(FIRST_OPTION)
        screen.keys(*text, "Return")

    def quit(self, screen: Screen) -> None:
        self.assertIn("values identical", screen.report())
        screen.keys("q")
        self.assertEqual(screen.viewer.wait(), 0)


class Heat(WindowTest):
    def test_no_display(self) -> None:
        environment = {name: value for name, value in os.environ.items() if not name.endswith("DISPLAY")}
        command = [os.environ["GPUDUEL"], "view", "heat"]
        outcome = subprocess.run(command, env=environment, capture_output=True, text=True)
        self.assertEqual(outcome.returncode, 3)
        self.assertRegex(outcome.stderr, "no display.*--frames N --screenshot")

    def test_window(self) -> None:
        screen = self.open("heat --size 40 --steps 2 --screenshot last.png")
        self.check_stepping(screen)
        self.check_painting(screen)
        self.check_options(screen)
        self.check_moving(screen)
        self.quit(screen)
        self.assertEqual((screen.folder / "last.png").read_bytes()[1:4], b"PNG")

    def check_stepping(self, screen: Screen) -> None:
        screen.keys("S")
        self.assertEqual(screen.read(STEPS), "2")
        screen.click(STEP)
        self.assertEqual(screen.read(STEPS), "4")
        screen.keys("space")
        wait_until(lambda: int(screen.read(STEPS)) > 8)
        screen.keys("space")
        self.assertEqual(screen.read(STEPS), screen.read(STEPS))
        screen.keys("r")
        self.assertEqual(screen.read(STEPS), "0")

    def check_painting(self, screen: Screen) -> None:
        both = r"(left grid .*; right grid .*)"
        corner = in_pane(0, 0.135, 0.06)
        self.assertEqual(screen.read_at(corner, CELL), "row 2, column 5")
        self.assertEqual(screen.read(both), "left grid 0; right grid 0")
        wait_until(lambda: screen.colour_at(in_pane(1, 0.06, 0.06)) == COLDEST)

        screen.drag(in_pane(1, 0.03, 0.06), in_pane(1, 0.24, 0.06))
        self.assertEqual(screen.read_at(corner, both), "left grid 1; right grid 1")
        wait_until(lambda: all(screen.colour_at(in_pane(pane, 0.06, 0.06)) == HOTTEST for pane in (0, 1)))
        screen.keys("s")
        cooled = screen.read(r"left grid ([^;]+)")
        self.assertTrue(0 < float(cooled) < 1)

        # Another variant carries on from the same plate.
        for variant_list, textbook in zip(VARIANT_LISTS, FIRST_VARIANTS, strict=True):
            screen.click(variant_list)
            screen.click(textbook)
        self.assertRegex(screen.report(), r"left: gl/textbook.*\nright: cuda-sim/textbook")
        self.assertEqual(screen.read_at(corner, both), f"left grid {cooled}; right grid {cooled}")

        screen.do("keydown", "shift", "click", LEFT, "keyup", "shift")
        self.assertEqual(screen.read(both), "left grid 0; right grid 0")

    def check_options(self, screen: Screen) -> None:
        self.type_first_option(screen, "x")
        self.assertRegex(screen.report(), r"--steps 2[^$]*refused: .*whole number")
        self.type_first_option(screen, "15")
        screen.keys("r", "s")
        self.assertEqual(screen.read(STEPS), "15")
        self.assertNotIn("refused", screen.report())

    def check_moving(self, screen: Screen) -> None:
        start, end = in_pane(0, 0.31, 0.31), in_pane(0, 0.61, 0.51)
        cell = screen.read_at(start, CELL)
        screen.drag(start, end, RIGHT)
        self.assertEqual(screen.read(CELL), cell)
        self.assertEqual(screen.read_at(in_pane(2, 0.61, 0.51), CELL), cell)
        screen.do("click", "--repeat", 3, WHEEL_UP)
        self.assertEqual(screen.read(r"zoom ([\d.]+)"), "1.95")
        self.assertEqual(screen.read(CELL), cell)
        screen.keys("f")
        self.assertEqual(screen.read_at(start, CELL), cell)


class Voronoi(WindowTest):
    def test_window(self) -> None:
        sites, label, tilt = r"(\d+) sites", r"right labels (\d+)", r"tilt (\d+)"
        screen = self.open("voronoi --size 3 --grid 48")
        start, end = in_pane(0, 0.2, 0.8), in_pane(0, 0.9, 0.1)
        label_before = screen.read_at(start, label)
        screen.click(start)
        self.assertEqual((screen.read(sites), screen.read(label)), ("4", "3"))
        self.assertLess(float(screen.read(r"right labels 3, distance (.*)")), 1 / 48)

        self.assertNotEqual(screen.read_at(end, label), "3")
        screen.drag(start, end)
        self.assertEqual((screen.read(sites), screen.read(label)), ("4", "3"))
        self.assertEqual(screen.read_at(start, label), label_before)

        # A tilted grid leaves the corners of its pane empty.
        corner = in_pane(1, 0.01, 0.01)
        self.assertEqual(screen.read_at(corner, CELL), "row 47, column 0")
        wait_until(lambda: sum(screen.colour_at(in_pane(1, 0.06, 0.02))) > 200)
        screen.keys("t")
        self.assertEqual(screen.read(tilt), "55")
        self.assertNotIn("cursor", screen.report())
        wait_until(lambda: sum(screen.colour_at(in_pane(1, 0.06, 0.02))) < 60)
        screen.drag((200, 300), (200, 350), MIDDLE)
        self.assertEqual(screen.read(tilt), "35")
        screen.click(TILT_SLIDER_END)
        self.assertEqual(screen.read(tilt), "80")
        screen.keys("t")

        screen.do("mousemove", *end, "keydown", "shift", "click", LEFT, "keyup", "shift")
        self.assertEqual(screen.read(sites), "3")

        self.type_first_option(screen, "20000x1")
        self.assertRegex(screen.report(), r"48x48 cells[^$]*refused: .*20000x1 texture")
        self.type_first_option(screen, "31x21")
        self.assertEqual(screen.read_at(in_pane(1, 0.5, 0.5), CELL), "row 10, column 15")
        screen.do("search", "--name", "gpuduel view", "windowsize", 1080, 500)
        wait_until(
            lambda: screen.read_at((540, 218), r"(cursor: [^;]*|view:)") == "cursor: row 10, column 15"
        )
        self.quit(screen)


class KMeans(WindowTest):
    def test_window(self) -> None:
        inertia = r"settled with inertia (.*)"
        screen = self.open("kmeans --size 500 --k 4")
        screen.keys("s")
        self.assertEqual(screen.read(STEPS), "1")

        # A single centre settles in the middle, and comes back when it is dragged away.
        self.type_first_option(screen, "1")
        screen.keys("s", "s")
        settled = screen.read(inertia)
        screen.drag(in_pane(0, 0.5, 0.5), in_pane(0, 0.1, 0.1))
        self.assertIn("step 0, 500 points, 1 cluster\n", screen.report())
        screen.keys("s", "s")
        self.assertEqual(screen.read(inertia), settled)
        self.quit(screen)


if __name__ == "__main__":
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("this test needs Xvfb and xdotool")
        sys.exit(1 if os.environ.get("CI") == "true" else 77)
    unittest.main()
