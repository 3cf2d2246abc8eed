"""What the tests of the labs share."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any

PROGRAM = Path(os.environ["GPUDUEL_PROGRAM"])
LABS = PROGRAM.parent.parent / "share/gpuduel/labs"

# A second compilation of every file is slow, so only the tests of nvcc, and a GPU, get it.
if "cuda" not in os.environ.get("GPUDUEL_REQUIRE", "").split(","):
    os.environ["GPUDUEL_NVCC"] = "off"

Results = dict[str, Any]


def replace(file: Path, old: str, new: str) -> None:
    text = file.read_text()
    assert old in text, f"{file} has no {old!r}"
    file.write_text(text.replace(old, new))


def outputs(results: Results, status: str = "failed") -> dict[str, str]:
    return {test["name"]: test["output"] for test in results["tests"] if test["status"] == status}


class LabTest(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="gpuduel test "))
        self.addCleanup(shutil.rmtree, self.scratch)

    def lab(self, *words: object, code: int = 0, **variables: str) -> str:
        """Runs `gpuduel lab`. Returns its standard output or, after an error, its standard error."""
        command = [str(word) for word in (PROGRAM, "lab", *words)]
        ended = subprocess.run(
            command, capture_output=True, text=True, cwd=self.scratch, env=os.environ | variables
        )
        self.assertEqual(ended.returncode, code, f"{command}\n{ended.stdout}{ended.stderr}")
        return ended.stdout if code < 2 else ended.stderr

    def start(self, lab: object, folder: str, *options: str, counts: bool = False) -> Path:
        """With no compiler in reach, `lab start` leaves out the solution's counts, which saves seconds."""
        variables = {} if counts else {"PATH": "/nowhere", "CXX": ""}
        self.lab("start", lab, self.scratch / folder, *options, code=0, **variables)
        return self.scratch / folder

    def check(self, folder: Path, *options: str, code: int, **variables: str) -> Results:
        return dict(
            json.loads(self.lab("check", folder, "--json", "--seed", 7, *options, code=code, **variables))
        )

    def copy_of(self, lab: str) -> Path:
        return Path(shutil.copytree(LABS / lab, tempfile.mkdtemp(dir=self.scratch), dirs_exist_ok=True))
