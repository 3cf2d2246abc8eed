"""Pins what a release promises: record.py PROGRAM SOURCES release-X.Y

Run it once for each release, with that release's program, built with CUDA, on a machine with no GPU.
"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from interface import interface_of


def record(program: Path, sources: Path, folder: Path) -> None:
    def gpuduel(words: str) -> None:
        subprocess.run([program, *words.split()], cwd=folder, check=True, stdout=subprocess.DEVNULL)

    folder.mkdir()
    with tempfile.TemporaryDirectory() as scratch:
        lines = sorted(interface_of(program, Path(scratch)))
    (folder / "interface.txt").write_text("\n".join(lines) + "\n")

    for example in ("new_algorithm", "own_kernel"):
        shutil.copytree(sources / "examples" / example, folder / "examples" / example)

    gpuduel("compare heat --sizes 16,32 --steps 3 --on gl,cuda-sim --budget 1 --save results.json")
    gpuduel("report results.json -o results.csv")

    # An instructor's own lab, a student's work on a stock lab, and a class whose grading was interrupted.
    gpuduel("lab new own_lab")
    gpuduel("lab start heat student --solution")
    gpuduel("lab start ./own_lab class/right --solution")
    gpuduel("lab grade ./own_lab class -o grading --on gl,cuda-sim")
    gpuduel("lab start ./own_lab class/unfinished")
    for student in (folder / "class").iterdir():
        shutil.rmtree(student / "lab")


if __name__ == "__main__":
    record(*(Path(word).resolve() for word in sys.argv[1:]))
