"""`lab grade` and `lab export`, as an instructor meets them."""

import csv
import json
import os
import platform
import re
import shutil
import subprocess
import unittest
import zipfile
from pathlib import Path

from support import PROGRAM, LabTest, outputs, replace


def grades(out: Path) -> dict[str, str]:
    with (out / "grades.csv").open(newline="") as table:
        return {row["student"]: row["score"] or row["status"] for row in csv.DictReader(table)}


class Grading(LabTest):
    def grade(self, out: str, *options: object, code: int = 0, **variables: str) -> str:
        return self.lab("grade", "vector-add", "in", "-o", out, *options, code=code, **variables)

    def test_a_mixed_class_gets_the_same_grades_twice_and_can_be_resumed(self) -> None:
        right = self.start("vector-add", 'in/=O\'Neill, "Zoë"/unzipped', "--solution")
        shader = (right / "combine.frag").rename(right / "Combine (1).frag")
        tampered = self.start("vector-add", "in/-tampered")
        replace(tampered / "lab/lab.json", '"add"', '"multiply"')
        (tampered / "combine.frag").write_text(shader.read_text().replace(" + ", " * "))
        (self.scratch / "in/linked").mkdir()
        (self.scratch / "in/linked/combine.frag").symlink_to(shader)
        (self.scratch / "in/notes.txt").write_text("not a student")

        out = self.scratch / "out"
        self.assertIn("3 were graded now", self.grade("out", "--on", "gl"))
        self.assertEqual(grades(out), {"'-tampered": "0", "'=O'Neill, \"Zoë\"": "3", "linked": "0"})
        self.assertIn(shader.name, (out / "students" / right.parent.name / "feedback.txt").read_text())
        results = (out / "students/-tampered/results.json").read_text()
        self.assertEqual(
            set(json.loads(results)["tests"][0]), {"name", "score", "max_score", "status", "output"}
        )
        seed = json.loads((out / "grading.json").read_text())["seed"]
        self.assertNotIn(str(seed), results + (out / "students/-tampered/feedback.txt").read_text())

        self.grade("again", "--on", "gl", "--seed", seed)
        self.assertEqual((self.scratch / "again/students/-tampered/results.json").read_text(), results)
        self.assertEqual((self.scratch / "again/grades.csv").read_text(), (out / "grades.csv").read_text())

        (out / "students/linked/results.json").write_text('{"sco')
        shutil.copy(shader, tampered / "combine.frag")
        self.assertIn("2 were graded now and 1 before", self.grade("out", "--on", "gl"))
        self.assertEqual(grades(out)["'-tampered"], "3")
        self.assertIn("another seed", self.grade("out", "--seed", seed + 1, code=2))

    def test_a_broken_driver_is_nobodys_zero(self) -> None:
        self.start("vector-add", "in/student", "--solution")
        for library in ("libEGL.so", "libEGL.so.1"):
            (self.scratch / library).touch()
        error = self.grade("out", code=3, LD_LIBRARY_PATH=str(self.scratch), DISPLAY="", WAYLAND_DISPLAY="")
        self.assertIn("gl is broken on this machine", error)
        self.assertEqual([file.name for file in (self.scratch / "out").iterdir()], ["grading.json"])

    def test_a_compiler_that_breaks_midway_is_nobodys_zero(self) -> None:
        student = self.start("vector-add", "in/student", "--solution")
        replace(student / "combine.cu", "// Runs once", "// The disk dies here. Runs once")
        compiler = self.scratch / "compiler"
        compiler.write_text(
            '#!/bin/sh\ngrep -qs "disk dies" combine.cu && touch "$0.dead"\n'
            '[ ! -e "$0.dead" ] && exec c++ "$@"\n'
        )
        compiler.chmod(0o755)
        self.assertIn("no student's fault", self.grade("out", "--on", "cuda-sim", code=3, CXX=str(compiler)))
        self.assertEqual(grades(self.scratch / "out"), {"student": "not graded"})
        self.assertFalse((self.scratch / "out/students/student/results.json").exists())

    def test_a_lab_whose_solution_fails_grades_nobody(self) -> None:
        self.start("vector-add", "in/student")
        lab = self.copy_of("vector-add")
        replace(lab / "solution/combine.frag", "at(b, i)", "1.0")
        self.assertIn("own solution fails", self.lab("grade", lab, "in", "-o", "out", "--on", "gl", code=2))


class Exports(LabTest):
    def test_the_student_zip_is_a_started_lab_with_no_solution(self) -> None:
        lab = self.copy_of("heat")
        self.lab("start", lab, lab / "trial", "--solution")
        shutil.copy(lab / "solution/heat.cu", lab / "answers.md")
        self.lab("export", lab, "--student", "-o", "heat.zip")
        started = self.start("heat", "heat", counts=True)
        expected = {
            str(file.relative_to(self.scratch)): file.read_bytes()
            for file in started.rglob("*")
            if file.is_file()
        }
        with zipfile.ZipFile(self.scratch / "heat.zip") as archive:
            packed = {name: archive.read(name) for name in archive.namelist()}
        self.assertEqual(packed, expected)
        self.assertIn("heat/lab/counts.json", packed)
        for name, content in packed.items():
            self.assertNotIn("solution", name)
            self.assertNotIn(b"(here + ax * dx)", content)
        self.assertIn("choose one", self.lab("export", "heat", "-o", "heat.zip", code=2))

    def test_the_gradescope_zip_grades(self) -> None:
        if not shutil.which("dpkg-query"):
            self.skipTest("setup.sh is for Debian and Ubuntu")
        self.lab("export", "heat", "--gradescope", "-o", "autograder.zip")
        root = self.scratch / "autograder"
        with zipfile.ZipFile(self.scratch / "autograder.zip") as archive:
            archive.extractall(root / "source")
        shutil.copy(root / "source/run_autograder", root)
        submission = self.start("heat", "autograder/submission", "--solution")
        replace(submission / "heat.cu", "left % 2 == 1", "(steps - left) % 2 == 0")

        for script in ("source/setup.sh", "run_autograder"):
            ended = subprocess.run(["bash", root / script], cwd="/", capture_output=True, text=True)
            self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)
        self.assertFalse((root / "source/lab/solution").exists())
        results = json.loads((root / "results/results.json").read_text())
        self.assertEqual(results["score"], 5)
        self.assertEqual((results["output_format"], results["test_output_format"]), ("text", "text"))
        self.assertEqual(list(outputs(results)), ["heat/cuda/edges"])

    def test_gradescope_gets_the_hidden_tests_and_shows_nothing_of_them_early(self) -> None:
        self.lab("new", "own")
        self.lab("export", "./own", "--gradescope", "-o", "autograder.zip", PATH="/nowhere", CXX="")
        with zipfile.ZipFile(self.scratch / "autograder.zip") as archive:
            archive.extractall(self.scratch, [name for name in archive.namelist() if name.startswith("lab/")])
        self.start("./own", "in/right", "--solution")
        narrow = self.start("./own", "in/narrow", "--solution")
        replace(narrow / "normalise.frag", "sqrt(squares)", "sqrt(width > 1000 ? 1.0 : squares)")
        self.lab("grade", "./lab", "in", "-o", "out", "--on", "gl")
        self.assertEqual(grades(self.scratch / "out"), {"narrow": "2", "right": "3"})

        def shown_early(student: str) -> list[object]:
            results = json.loads((self.scratch / "out/students" / student / "results.json").read_text())
            tests = [test for test in results["tests"] if test.get("visibility") != "after_published"]
            return [results["output"], tests]

        self.assertEqual(shown_early("narrow"), shown_early("right"))
        self.assertIn("2 of 2 points", str(shown_early("right")))

    @unittest.skipUnless(platform.machine() == "x86_64", "other processors always get a warning")
    def test_an_autograder_too_new_for_gradescopes_image_gets_a_warning(self) -> None:
        prefix, own = PROGRAM.parent.parent, self.scratch / "prefix"
        worker = "libexec/gpuduel/lab-worker"
        for file in ("bin/gpuduel", worker):
            (own / file).parent.mkdir(parents=True)
            shutil.copy(prefix / file, own / file)
        for folder in ("include", "share"):
            (own / folder).symlink_to(prefix / folder)

        for version, is_too_new in (("GLIBC_2.35", False), ("GLIBC_2.38", True)):
            needy = re.sub(rb"GLIBC_2\.\d\d\0", version.encode() + b"\0", (prefix / worker).read_bytes())
            (own / worker).write_bytes(needy)
            command = [str(own / "bin/gpuduel"), "lab", "export", "heat", "--gradescope", "-o", "a.zip"]
            ended = subprocess.run(
                command,
                cwd=self.scratch,
                env=os.environ | {"PATH": "/nowhere", "CXX": ""},
                capture_output=True,
                text=True,
            )
            self.assertEqual(ended.returncode, 0, ended.stderr)
            self.assertEqual(f"lab-worker needs {version}" in ended.stderr, is_too_new, ended.stderr)
        self.assertIn("Ubuntu 22.04", ended.stderr)
