"""`lab grade` on downloads from Canvas and Moodle, and in shards. All the students are made up."""

import csv
import io
import json
import stat
import subprocess
import zipfile
from pathlib import Path

from support import PROGRAM, LabTest

Files = dict[str, bytes]


def zipped(files: Files, link: str = "") -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, data in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (stat.S_IFLNK if name == link else stat.S_IFREG) << 16
            archive.writestr(entry, data, zipfile.ZIP_DEFLATED)
    return content.getvalue()


class DownloadTest(LabTest):
    def setUp(self) -> None:
        super().setUp()
        # With one test worth the whole 3 points, a student takes a third of the time.
        self.own_lab = self.copy_of("vector-add")
        description = json.loads((self.own_lab / "lab.json").read_text())
        description["tasks"][0]["tests"] = [{"name": "only", "sizes": ["33"], "points": 3}]
        (self.own_lab / "lab.json").write_text(json.dumps(description))
        self.solved = self.start(self.own_lab, "solved", "--solution")
        self.right = (self.solved / "combine.frag").read_bytes()
        self.wrong = self.right.replace(b" + ", b" - ")

    def grade(self, files: Files, *options: str) -> str:
        (self.scratch / "download.zip").write_bytes(zipped(files))
        return self.lab("grade", self.own_lab, "download.zip", "-o", "out", *(options or ("--on", "gl")))

    def columns(self, *names: str, out: str = "out") -> list[tuple[str, ...]]:
        with (self.scratch / out / "grades.csv").open(newline="", encoding="utf-8") as table:
            return [tuple(row[name] for name in names) for row in csv.DictReader(table)]

    def require(self, cases: list[tuple[Files, int, str]]) -> None:
        """Each case is one student's files, the score, and a part of why they need attention, if they do."""
        printed = self.grade(
            {
                f"Made up_{100 + number}_assignsubmission_file/{name}": data
                for number, (files, _, _) in enumerate(cases)
                for name, data in files.items()
            }
        )
        rows = self.columns("student_id", "score", "status", "attention")
        for (files, score, reason), (number, given, status, attention) in zip(cases, rows, strict=True):
            with self.subTest(list(files), reason=reason):
                self.assertEqual((given, status), (str(score), "needs attention" if reason else "graded"))
                self.assertIn(reason, attention)
                self.assertEqual(f"Made up_{number}: {attention}" in printed, bool(reason))


class Systems(DownloadTest):
    def test_canvas_zipped_or_not(self) -> None:
        files = {
            "madeup_11_901_combine.frag": self.right,
            "madeup_11_902_report_2_3.pdf": b"%PDF-",
            "madeup_LATE_12_903_combine-2.frag": self.wrong,
            "made_up--old_late_13_904_my work.zip": zipped({"work/combine.frag": self.right}),
            "LATE_anon_a1B2c_905_combine.frag": self.right,
            "madeuplink_14_link.html": b"<html>",
        }
        self.grade(files)
        self.assertEqual(
            self.columns("student", "student_id", "late", "score", "status", "files"),
            [
                ("anon", "a1B2c", "late", "3", "graded", "combine.frag from combine.frag"),
                (
                    "made_up--old",
                    "13",
                    "late",
                    "3",
                    "graded",
                    "combine.frag from my work.zip/work/combine.frag",
                ),
                ("madeup", "11", "", "3", "graded", "combine.frag from combine.frag"),
                ("madeup", "12", "late", "0", "graded", "combine.frag from combine-2.frag"),
                ("madeuplink", "14", "", "0", "needs attention", ""),
            ],
        )
        student = self.scratch / "out/students/madeup_12"
        self.assertIn("Took combine.frag from combine-2.frag", (student / "feedback.txt").read_text())
        self.assertEqual((student / "files/combine.frag").read_bytes(), self.wrong)

        with zipfile.ZipFile(self.scratch / "download.zip") as archive:
            archive.extractall(self.scratch / "in")
        (self.scratch / "download.zip").rename(self.scratch / "in/download.zip")
        (self.scratch / "in/madeuplink_14").mkdir()
        (self.scratch / "in/madeuplink_14/combine.frag").write_bytes(self.right)
        printed = self.lab("grade", self.own_lab, "in", "-o", "out", "--on", "gl")
        self.assertIn("Of 5 students, 1 was graded now and 4 before", printed)
        self.assertEqual(self.columns("student_id", "score", "status")[-1], ("14", "3", "graded"))

    def test_moodle_in_all_its_forms_and_zipped_again(self) -> None:
        files = {
            "Made üp, A_21_assignsubmission_file_/combine.frag": self.right,
            "Made üp, A_21_assignsubmission_onlinetext_/onlinetext.html": b"<html>",
            "Made up B_22_assignsubmission_file/src/combine.frag": self.wrong,
            "Made up C_23_assignsubmission_file_combine.frag": self.right,
            ". Made up_24_assignsubmission_file/combine.frag": self.right,
            ".._assignsubmission_file/combine.frag": self.right,
        }
        self.grade({f"course/{name}": data for name, data in files.items()} | {"__MACOSX/._course": b"\0"})
        self.assertEqual(
            self.columns("student", "student_id", "score"),
            [
                (". Made up", "24", "3"),
                ("..", "", "3"),
                ("Made up B", "22", "0"),
                ("Made up C", "23", "3"),
                ("Made üp, A", "21", "3"),
            ],
        )

    def test_plain_folders_and_zips_keep_their_names(self) -> None:
        self.grade({"a_2025_01_lab/combine.frag": self.right, "b.zip": zipped({"combine.frag": self.wrong})})
        self.assertEqual(
            self.columns("student", "student_id", "score"), [("a_2025_01_lab", "", "3"), ("b", "", "0")]
        )

    def test_what_is_no_download_is_refused(self) -> None:
        for content, cause in (
            (b"PK\3\4 and no more", "cut short"),
            (zipped({"a.txt": b""}), "Canvas or Moodle"),
        ):
            (self.scratch / "in.zip").write_bytes(content)
            self.assertIn(cause, self.lab("grade", self.own_lab, "in.zip", "-o", "out", code=2))
        self.assertFalse((self.scratch / "out").exists())


class Choices(DownloadTest):
    def test_a_renamed_file_is_found(self) -> None:
        starter = (self.solved / "lab/starter/combine.frag").read_bytes()
        windows = self.right.replace(b"\n", b"\r\n")
        lab = {"w/lab/lab.json": b"{}", "w/lab/starter/combine.frag": b"// Of an earlier handout."}
        self.require(
            [
                ({"Combine (1).FRAG": self.right, "recombine.frag": self.wrong}, 3, ""),
                ({"combine.frag.txt": windows.decode().encode("utf-16")}, 3, ""),
                ({"combine.frag-1.txt": b"\xef\xbb\xbf" + self.right + b"// caf\xe9\n"}, 3, ""),
                ({"lab1_combine2.frag": self.right, "combine.frag~": self.wrong}, 3, ""),
                ({"combine.frag": starter, "combine - Copy.frag": self.right}, 3, ""),
                ({"combine.frag": starter}, 0, ""),
                ({"combine.frag": starter, "mine.frag": self.right}, 0, "the work may be in mine.frag"),
                ({"combine.frag": starter, "w.rar": b"Rar!"}, 0, "starter, and w.rar is not opened"),
                ({"combine-1.frag": self.right, "combine-2.frag": windows}, 3, ""),
                ({"w.zip": zipped({"w/combine.frag": self.right, "w/._combine.frag": b"\0"} | lab)}, 3, ""),
                ({"a.ZIP": zipped({"b.zip": zipped({"w\\combine.frag": self.right})})}, 3, ""),
            ]
        )

    def test_what_is_missing_or_unclear_needs_attention(self) -> None:
        self.require(
            [
                ({"report.pdf": b"%PDF-"}, 0, "combine.frag is missing; the files are report.pdf"),
                ({"shader.frag": self.right}, 3, "shader.frag is taken for it"),
                ({"combine.frag": self.wrong, "combine (1).frag": self.right}, 0, "may be combine (1).frag"),
                ({"a/combine.frag": self.right, "b/combine.frag": self.wrong}, 0, "neither is taken"),
                ({"combine.frag": b"%PDF-1.7"}, 0, "is a PDF document"),
                ({"combine.frag": b""}, 0, "is empty"),
                ({"w.tar.gz": b"\x1f\x8b"}, 0, "w.tar.gz is not opened"),
                ({"w.zip": zipped({"combine.frag": self.right})[:-30]}, 0, "cut short"),
            ]
        )

    def test_zips_are_read_within_limits(self) -> None:
        right = {"combine.frag": self.right}
        crowd = {f"a/{number}": b"" for number in range(10_000)}
        outside = self.scratch / "outside/combine.frag"
        self.require(
            [
                ({"w.zip": zipped({"combine.frag": self.right + b" " * 2**20})}, 0, "larger than 1 MB"),
                ({"w.zip": zipped({"big.zip": bytes(64 * 2**20)})}, 0, "64 MB in all"),
                ({"a.zip": zipped({"b.zip": zipped({"c.zip": zipped(right)})})}, 0, "inside 2 zips"),
                ({"w.zip": zipped(crowd | right)}, 0, "first 10000 files"),
                ({"w.zip": zipped(right, link="combine.frag")}, 0, "is missing"),
                ({"w.zip": zipped({"../../outside/combine.frag": self.right})}, 0, "is missing"),
                ({"w.zip": zipped({str(outside): self.right})}, 3, ""),
            ]
        )
        self.assertFalse(outside.parent.exists())

    def test_own_headers_of_shaders(self) -> None:
        def including(name: str) -> bytes:
            return self.right.replace(b"list.glsl", name.encode())

        header = b'#include "list.glsl"\n'
        self.require(
            [
                ({"combine.frag": including("own.glsl"), "own-3.glsl": header}, 3, ""),
                ({"combine.frag": including("combine_all.frag"), "combine_all.frag": header}, 3, ""),
                (
                    {"combine.frag": including("own.glsl"), "owner.glsl": header},
                    0,
                    "code includes is missing",
                ),
                (
                    {"a/combine.frag": including("../own.glsl"), "own.glsl": header},
                    0,
                    "code includes is missing",
                ),
            ]
        )

    def test_own_headers_of_kernels_count_in_grading_and_checking(self) -> None:
        kernel, mark, host = (self.solved / "combine.cu").read_bytes().partition(b"// Runs on the host")
        files = {
            "combine.cu": b'#include "stdio.h"\n # include "own/all.cuh"\n' + mark + host,
            "own/all.cuh": b'\xef\xbb\xbf#include "kernel.h"\n',
            "own/kernel.h": kernel,
        }
        whole = {"madeup_1_2_w.zip": zipped({f"src/{name}": data for name, data in files.items()})}
        self.grade(whole | {"madeup_3_4_combine.cu": files["combine.cu"]}, "--on", "cuda-sim")
        self.assertEqual(self.columns("score", "status"), [("3", "graded"), ("0", "needs attention")])

        (self.solved / "own").mkdir()
        for name, data in files.items():
            (self.solved / name).write_bytes(data)
        self.check(self.solved, "--on", "cuda-sim", code=0)


class Shards(DownloadTest):
    def test_shards_fill_one_table_under_one_seed(self) -> None:
        files = {f"madeup_{n}_9_combine.frag": self.wrong if n % 2 else self.right for n in range(5)}
        (self.scratch / "download.zip").write_bytes(zipped(files))
        words = ["grade", str(self.own_lab), "download.zip", "--on", "gl", "-o"]
        together = [
            subprocess.Popen(
                [PROGRAM, "lab", *words, "out", "--shard", shard], cwd=self.scratch, stdout=subprocess.DEVNULL
            )
            for shard in ("1/4", "3/4")
        ]
        self.assertEqual([process.wait() for process in together], [0, 0])
        self.assertEqual(self.columns("score"), [("3",), ("",), ("3",), ("",), ("3",)])
        self.assertIn("not finished: 2/4\n", self.lab(*words, "out", "--shard", "4/4"))
        self.assertIn("All shards have finished", self.lab(*words, "out", "--shard", "2/4"))

        def contents(out: Path) -> Files:
            return {
                str(file.relative_to(out)): file.read_bytes() for file in out.rglob("*") if file.is_file()
            }

        seed = json.loads((self.scratch / "out/grading.json").read_text())["seed"]
        self.lab(*words, "whole", "--seed", seed)
        self.assertEqual(contents(self.scratch / "out"), contents(self.scratch / "whole"))
        self.assertIn("--shard", self.lab(*words, "out", "--shard", "0/4", code=2))
