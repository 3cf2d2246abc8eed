"""An instructor's own problem, from `lab new` to the students' zip."""

import json
import re
import zipfile
from pathlib import Path

from support import LabTest, outputs, replace

MANUAL = Path(__file__).resolve().parents[2] / "docs/writing-a-lab.md"


class OwnProblem(LabTest):
    def setUp(self) -> None:
        super().setUp()
        self.lab("new", "week-3/")
        self.own = self.scratch / "week-3"

    def test_a_new_lab_works_and_keeps_its_hidden_tests(self) -> None:
        (self.own / "secret.csv").write_text("3,4\n-5,12\n")
        hidden = '{"name": "secret", "inputs": {"grid": "secret.csv"}, "hidden": true},'
        replace(self.own / "lab.json", '"tests": [', '"tests": [' + hidden)
        replace(
            self.own / "hints.md",
            "## normalise/cuda",
            "## normalise/gl/secret\n1. A secret.\n## normalise/cuda",
        )
        (self.own / "make_secret.cpp").write_text("// Wrote the hidden input.\n")
        solved = self.check(self.own, code=0)
        self.assertEqual((solved["extra_data"]["lab"], solved["score"]), ("week-3", 9))
        self.assertEqual(
            {
                test["name"].split("/")[-1]
                for test in solved["tests"]
                if test.get("visibility") == "after_published"
            },
            {"secret", "long-rows"},
        )
        self.assertIn("never overwritten", self.lab("new", self.own, code=2))

        self.lab("export", self.own, "--student", "-o", "lab.zip", PATH="/nowhere", CXX="")
        with zipfile.ZipFile(self.scratch / "lab.zip") as package:
            for name in package.namelist():
                self.assertNotRegex(name + package.read(name).decode(), "secret|long-rows")
            package.extractall(self.scratch / "student")
        started = self.check(self.scratch / "student/week-3", code=1)
        self.assertEqual((started["score"], started["max_score"]), (0, 5))
        self.assertIn("Let lane", (self.scratch / "student/week-3/lab/hints.md").read_text())

    def test_values_are_as_a_device_holds_them(self) -> None:
        # Floats are 1/16 apart here, so one value in 32 is nearest to the end of the range.
        replace(self.own / "problem.cpp", "-10, 10", "1e6, 1e6 + 1")
        replace(
            self.own / "problem.cpp",
            "grid.at(y, x) / std::sqrt(squares)",
            "grid.at(y, x) * grid.at(y, x) * 256",
        )
        replace(self.own / "lab.json", '"relative_tolerance": 1e-4,', "")
        square = "float v = texelFetch(grid, own, 0).r; result = v < 1000001.0 ? v * v * 256.0 : 0.0; //"
        replace(self.own / "solution/normalise.frag", "result = ", square)
        self.check(self.own, "--on", "gl", code=0)

    def test_kernels_are_not_counted_on_a_test_for_shaders(self) -> None:
        passes = '{"name": "one-pass", "sizes": ["7x7"], "at_most": {"passes": 1}},'
        replace(self.own / "lab.json", '{"name": "long-rows"', passes + '{"name": "long-rows"')
        results = self.check(self.own, "--on", "cuda-sim", code=0)
        self.assertEqual(results["extra_data"]["parts"][0]["counted_size"], "256x32")

    def test_the_manuals_softmax_is_judged_by_its_tolerance(self) -> None:
        (self.own / "problem.cpp").write_text(
            re.findall(r"```cpp\n(.*?)```", MANUAL.read_text(), re.DOTALL)[0]
        )
        replace(self.own / "gl_driver.cpp", 'input("grid")', 'input("scores")')
        replace(self.own / "gl_driver.cpp", '"result"', '"shares"')
        shader = self.own / "solution/normalise.frag"
        replace(shader, "value * value", "exp(value)")
        replace(
            shader, "texelFetch(grid, own, 0).r / sqrt(squares)", "exp(texelFetch(grid, own, 0).r) / squares"
        )
        self.check(self.own, "--on", "gl", code=0)

        replace(shader, "/ squares", "/ squares * (width > 40 ? 1.0002 : 1.0)")
        failed = outputs(self.check(self.own, "--on", "gl", code=1))
        self.assertEqual(list(failed), ["normalise/gl/any-shape", "normalise/gl/long-rows"])
        self.assertRegex(
            failed["normalise/gl/any-shape"], r"Smallest failing size: 41x1\n.*The first is shares\[0\]\[0\]"
        )
        self.assertNotIn("Replay", failed["normalise/gl/long-rows"])

        replace(self.own / "lab.json", '"relative_tolerance": 1e-4', '"tolerance": 0.5')
        self.assertIn("would also admit zeros", json.dumps(self.check(self.own, "--on", "gl", code=0)))

    def test_a_faulty_problem_is_not_blamed_on_the_student(self) -> None:
        problem = self.own / "problem.cpp"
        faults = """
          if (size(0) == 2) fail("two is too few");
          if (size(0) == 3) __builtin_abort();
          if (size(0) == 4) result.values.pop_back();
          if (size(0) == 5) input("gird");
          if (size(0) != 6) expect("""
        replace(problem, "expect(", faults)
        for size, complaint in [
            (2, "problem.cpp, at size 2: two is too few"),
            (3, "problem.cpp, at size 3: it crashed"),
            (4, "'result' has 4 rows and 4 columns, but 15 values"),
            (5, "has no input 'gird'"),
            (6, "checks no output"),
        ]:
            self.assertIn(complaint, self.lab("check", self.own, "--on", "gl", "--size", size, code=2))
        # Students would not get this header.
        (self.own / "solution.hpp").write_text("#include <cmath>\n")
        replace(problem, "<cmath>", '"solution.hpp"')
        self.assertIn("problem.cpp does not compile", self.lab("check", self.own, "--on", "gl", code=2))

    def test_a_faulty_description_is_named(self) -> None:
        right = (self.own / "lab.json").read_text()
        for old, new, complaint in [
            ('"active_lanes"', '"lanes"', "at_least.lanes is not known; the keys here are launches"),
            ('"sizes"', '"hidden": true, "sizes"', "must have one that is not hidden"),
            ('"timed": {', '"timed": {"at_most": {"passes": 1}, ', "timed earns no points"),
            ('"relative_tolerance"', '"whole_numbers"', 'needs an "algorithm"'),
            ('"name": "normalise"', '"name": "scale"', "hints.md has the heading 'normalise/gl'"),
        ]:
            with self.subTest(new):
                (self.own / "lab.json").write_text(right.replace(old, new).replace(', "hidden": true}', "}"))
                self.assertIn(complaint, self.lab("check", self.own, code=2))
        (self.own / "lab.json").write_text(right)
        for file, complaint in [
            ("problem.cpp", "there is no problem.cpp"),
            ("cuda_driver.cpp", "no cuda_driver.cpp"),
        ]:
            (self.own / file).unlink()
            self.assertIn(complaint, self.lab("check", self.own, code=2))
