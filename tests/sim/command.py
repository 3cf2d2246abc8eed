"""What the tests of `sim` and `profile` share."""

import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = Path(os.environ["GPUDUEL_PROGRAM"])


class CommandTest(unittest.TestCase):
    def setUp(self) -> None:
        self.scratch = Path(tempfile.mkdtemp(prefix="gpuduel test "))
        self.addCleanup(shutil.rmtree, self.scratch)
        self.program = PROGRAM

    def write(self, name: str, text: str) -> None:
        (self.scratch / name).parent.mkdir(parents=True, exist_ok=True)
        (self.scratch / name).write_text(text)

    def gpuduel(
        self, *words: str, code: int = 0, typed: str = "", **variables: str
    ) -> subprocess.CompletedProcess[str]:
        ended = subprocess.run(
            [self.program, *words],
            input=typed,
            capture_output=True,
            text=True,
            cwd=self.scratch,
            env=os.environ | variables,
        )
        self.assertEqual(ended.returncode, code, f"{words}\n{ended.stdout}{ended.stderr}")
        return ended
