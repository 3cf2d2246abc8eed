"""What an earlier release offered still works, and what it wrote still opens."""

import csv
import html
import json
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from interface import interface_of, run

PROGRAM = Path(os.environ["GPUDUEL_PROGRAM"])
RELEASE = Path(os.environ["GPUDUEL_RELEASE"])


def rows(file: Path) -> list[dict[str, str]]:
    with file.open(newline="", encoding="utf-8-sig") as table:
        return list(csv.DictReader(table))


class Promises(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(RELEASE, self.folder, dirs_exist_ok=True)

    def gpuduel(self, words: str, code: int = 0) -> str:
        ended = run(PROGRAM, *words.split(), folder=self.folder)
        self.assertEqual(ended.returncode, code, ended.stdout + ended.stderr)
        return ended.stdout

    def test_commands_options_fields_exit_codes_and_variants_remain(self) -> None:
        promised = set((RELEASE / "interface.txt").read_text().splitlines())
        if os.environ["GPUDUEL_HAS_CUDA"] != "1":
            promised = {line for line in promised if not re.match(r"variants: \S+ peer/", line)}
        self.assertEqual(sorted(promised - interface_of(PROGRAM, self.folder)), [])

    def test_a_result_file_gives_the_same_figures(self) -> None:
        self.gpuduel("report results.json -o now.csv")
        for then, now in zip(rows(RELEASE / "results.csv"), rows(self.folder / "now.csv"), strict=True):
            self.assertEqual({column: now[column] for column in then}, then)
        self.gpuduel("diff results.json results.json")

    def test_a_result_file_shows_the_code_that_it_holds(self) -> None:
        self.gpuduel("report results.json -o now.html")
        page = html.unescape(re.sub(r"<[^>]*>", "", (self.folder / "now.html").read_text()))
        sources = json.loads((RELEASE / "results.json").read_text())["sources"]
        entries = [line for text in sources.values() for line in text.splitlines() if "__global__" in line]
        self.assertTrue(entries)
        for line in [*entries, "void main() {"]:
            self.assertIn(line, page)

    def test_a_students_folder_still_passes(self) -> None:
        results = json.loads(self.gpuduel("lab check student --json --on gl,cuda-sim"))
        self.assertGreater(results["score"], 0)
        self.assertEqual(results["score"], results["max_score"])

    def test_interrupted_grading_of_an_own_lab_resumes(self) -> None:
        grade = "lab grade ./own_lab class -o grading --on gl,cuda-sim"
        # One class is never judged by the rules of two releases.
        self.assertIn("2 were graded now and 0 before", self.gpuduel(grade))
        self.assertIn("0 were graded now and 2 before", self.gpuduel(grade))
        self.assertEqual(
            *((folder / "grading/grading.json").read_text() for folder in (self.folder, RELEASE))
        )
        right, unfinished = rows(self.folder / "grading/grades.csv")
        self.assertLessEqual(rows(RELEASE / "grading/grades.csv")[0].items(), right.items())
        self.assertEqual((unfinished["status"], unfinished["score"]), ("graded", "0"))
