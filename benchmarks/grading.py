"""Times `gpuduel lab grade` on a made-up class, and checks the grades.

Usage: grading.py GPUDUEL [STUDENTS]

The class takes the heat lab. Of every 20 students, 8 are right, 4 wrong, 2 hang, 2 do not compile, 2 hand in
nothing, and 2 have oddly named folders or files.
"""

import csv
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple


class Kind(NamedTuple):
    folder: str
    score: int
    # Each is a file, the text to replace in it, and the new text.
    edits: tuple[tuple[str, str, str], ...] = ()
    kernel_file: str = "heat.cu"
    hands_in: bool = True


RIGHT = Kind("right", 6)
WRONG = Kind("wrong", 0, (("step.frag", "size - 1", "size - 2"), ("heat.cu", "size - 1", "size - 2")))
HANGS = Kind("hangs", 3, (("heat.cu", "--left", "left += 0"),))
BROKEN = Kind("broken", 0, (("step.frag", "float here", "flaot here"), ("heat.cu", "int left", "imt left")))
ABSENT = Kind("absent", 0, hands_in=False)
ODD_FOLDER = Kind('-Zoë, "late" $HOME', 6)
ODD_FILE = Kind("renamed", 3, kernel_file="Heat (1).cu")
CLASS = [*[RIGHT] * 8, *[WRONG] * 4, *[HANGS, BROKEN, ABSENT] * 2, ODD_FOLDER, ODD_FILE]


def hand_in(solution: Path, folder: Path, kind: Kind) -> None:
    folder.mkdir(parents=True)
    # No two students' files are the same, so no cache helps.
    files = {name: f"{(solution / name).read_text()}// {folder.name}\n" for name in ("step.frag", "heat.cu")}
    for name, old, new in kind.edits:
        assert old in files[name]
        files[name] = files[name].replace(old, new)
    if kind.hands_in:
        (folder / "step.frag").write_text(files["step.frag"])
        (folder / kind.kernel_file).write_text(files["heat.cu"])


def main(program: str, count: int) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        solution, submissions, out = (Path(scratch) / name for name in ("solution", "submissions", "out"))
        subprocess.run(
            [program, "lab", "start", "heat", solution, "--solution"], check=True, capture_output=True
        )
        expected = {}
        for number in range(count):
            kind = CLASS[number % len(CLASS)]
            student = f"{number:03} {kind.folder}"
            hand_in(solution, submissions / student, kind)
            expected[student] = str(kind.score)

        start = time.monotonic()
        subprocess.run(
            [program, "lab", "grade", "heat", submissions, "-o", out, "--on", "gl,cuda-sim"], check=True
        )
        wall = time.monotonic() - start
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        with (out / "grades.csv").open(newline="") as table:
            scores = {row["student"]: row["score"] for row in csv.DictReader(table)}

    processor = usage.ru_utime + usage.ru_stime
    print(f"{count} students: {wall:.0f} s by the wall clock, {processor:.0f} s of processor time")
    for student in expected:
        if scores[student] != expected[student]:
            print(f"{student} got {scores[student]} points, and should have {expected[student]}")
    return 0 if scores == expected else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 100))
