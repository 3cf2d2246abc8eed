"""The labs themselves: as they come, varied, and newly written."""

import json
import os
import re
import shutil

from support import LABS, LabTest, outputs, replace


class Stock(LabTest):
    """For the lab that GPUDUEL_LAB names."""

    def test_the_starter_compiles_and_fails_and_the_solution_passes(self) -> None:
        name = os.environ["GPUDUEL_LAB"]
        folder = self.start(name, "work")
        # Convolve's starter reads far outside its tile, which on a real GPU is a fault of the device.
        started = self.check(folder, *(["--on", "gl,cuda-sim"] if name == "convolve" else []), code=1)
        self.assertEqual(started["score"], 0)
        for output in outputs(started).values():
            self.assertIn("Replay:", output)  # Only code that has run gets this.

        for file in self.start(name, "solved", "--solution").glob("*.*"):
            if file.is_file():
                self.assertNotIn("TODO", file.read_text())
                self.assertNotRegex(file.read_text(), r"\{\{[a-z]")
                shutil.copy(file, folder)
        solved = self.check(folder, code=0)
        self.assertEqual(solved["score"], solved["max_score"])
        self.assertEqual(len(outputs(solved, "passed")), len(outputs(started)))

        for arithmetic in ("low", "reciprocal", "high"):
            self.check(folder, "--on", "gl", code=0, GPUDUEL_GL_ARITHMETIC=arithmetic)

        for part in solved["extra_data"]["parts"]:
            if part["backend"] == "cuda-sim":
                self.assertGreater(part["counts"]["global_load_sectors"], 0)

        hints = (folder / "lab/hints.md").read_text()
        for part in solved["extra_data"]["parts"]:
            self.assertRegex(hints, rf"## {part['name']}\n\n1\. [^#]*\n2\. [^#]*\n3\. ")
        if "cuda" in os.environ.get("GPUDUEL_REQUIRE", "").split(","):
            timed = [part for part in solved["extra_data"]["parts"] if "milliseconds" in part]
            self.assertEqual({part["backend"] for part in timed}, {"gl", "cuda"})

    def test_the_handout_is_whole(self) -> None:
        name = os.environ["GPUDUEL_LAB"]
        folder = self.start(name, "work")
        handout = (folder / "README.md").read_text()
        headings = re.findall(r"^## (.*)", handout, re.MULTILINE)
        self.assertEqual(headings, ["The idea", "Your task", "What to measure", "Questions"])
        self.assertIn("](figure.svg)", handout)
        self.assertTrue((folder / "figure.svg").exists())
        for file in json.loads((LABS / name / "lab.json").read_text())["files"]:
            self.assertIn(file, handout)
        self.assertRegex(self.lab("list"), rf"(?m)^  {name}  +\w")


class Varied(LabTest):
    def test_the_solution_and_the_handout_follow_the_description(self) -> None:
        for lab, changes, in_handout in [
            ("vector-add", {'"add"': '"saxpy"', '"2.5"': '"-0.3"'}, "-0.3 * a[i] + b[i]"),
            ("heat", {"insulated": "periodic"}, "**periodic**"),
            ("heat", {"insulated": "fixed", '"0.15"': '"0.3"'}, "**fixed**"),
            ("convolve", {"1,4,6,3,-2": "0.1,2,3,4,5,6,-7", "zero": "clamp"}, "0.1, 2, 3, 4, 5, 6, -7"),
            ("reduce", {"sum": "max"}, "**max**"),
            ("scan", {"gt:0": "le:-1"}, "value <= threshold"),
        ]:
            with self.subTest(lab=lab, changes=changes):
                varied = self.copy_of(lab)
                for old, new in changes.items():
                    replace(varied / "lab.json", old, new)
                folder = self.start(varied, f"{varied.name} solved", "--solution")
                self.assertIn(in_handout, (folder / "README.md").read_text())
                # The options do not depend on the size, so small ones will do.
                self.check(folder, "--size", "19", code=0)

    def test_even_split_takes_another_power_and_weights_from_a_file(self) -> None:
        lab = self.copy_of("even-split")
        (lab / "term.csv").write_text("8\n3\n5\n9\n")
        replace(lab / "lab.json", '"power": "5"', '"power": "7"')
        replace(
            lab / "lab.json", '"tests": [', '"tests": [{"name": "term", "inputs": {"weights": "term.csv"}},'
        )
        self.assertEqual(self.check(self.start(lab, "work", "--solution"), code=0)["score"], 8)

    def test_a_plain_quotient_fails_on_a_driver_that_divides_roughly(self) -> None:
        folder = self.start("kmeans", "work", "--solution")
        replace(folder / "move.frag", "exact_mean(sum, uint(count))", "float(double(sum) / double(count))")
        results = self.check(folder, "--on", "gl", "--test", "lloyd", code=1, GPUDUEL_GL_ARITHMETIC="high")
        self.assertIn("centres", "".join(outputs(results).values()))

    def test_the_stock_solution_fails_a_varied_lab(self) -> None:
        folder = self.start("heat", "work", "--solution")
        replace(folder / "lab/lab.json", "insulated", "periodic")
        self.assertEqual(self.check(folder, "--size", "3", code=1)["score"], 0)


class Written(LabTest):
    def test_a_faulty_description_is_named(self) -> None:
        for old, new, complaint in [
            ('"format": 1', '"format": 3', "format is 3, and this gpuduel reads formats 1 to 2"),
            ('"pattern"', '"patern"', "tasks[0].patern is not known"),
            ('"signed"', '"striped"', "has no pattern 'striped'"),
            ('"add"', '"divide"', "task combine: --op"),
            ('"70001"', '"many"', "tests[2].sizes[0] is not a size"),
            ('"large"', '"small"', "is used twice"),
            ('"combine.cu"', '"../combine.cu"', "files[1] must be made of letters"),
            ('"combine.cu"', '"other.cu"', "is not in the folder starter/"),
            ("]\n}", "]", "cut short"),
        ]:
            with self.subTest(new=new):
                lab = self.copy_of("vector-add")
                replace(lab / "lab.json", old, new)
                self.assertIn(complaint, self.lab("start", lab, "work", code=2))
                self.assertFalse((self.scratch / "work").exists())

    def test_a_faulty_driver_is_not_blamed_on_the_student(self) -> None:
        folder = self.start("vector-add", "work", "--solution")
        replace(folder / "lab/gl_driver.cpp", 'input("b")', 'input("c")')
        self.assertIn("has no input 'c'", self.lab("check", folder, "--on", "gl", code=2))
        replace(folder / "lab/gl_driver.cpp", "hand_in", "hand_out")
        self.assertIn("gl_driver.cpp does not compile", self.lab("check", folder, "--on", "gl", code=2))
