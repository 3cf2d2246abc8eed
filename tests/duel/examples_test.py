"""The commands of examples/duel/README.md, for fewer steps."""

import json
import shutil
from pathlib import Path

from command import CommandTest

EXAMPLES = Path(__file__).resolve().parents[2] / "examples" / "duel"


class Examples(CommandTest):
    def first_difference(
        self, example: str, steps: int, *more: str, mistake: tuple[str, str] | None = None
    ) -> dict[str, int]:
        shutil.copytree(EXAMPLES / example, self.scratch, dirs_exist_ok=True)
        if mistake:
            self.write(f"{example}.cu", (EXAMPLES / example / f"{example}.cu").read_text().replace(*mistake))
        section = (EXAMPLES / "README.md").read_text().split(f"## {example}\n")[1]
        *preparations, words = [line.split()[1:] for line in section.split("```")[1].splitlines()[1:]]
        for preparation in preparations:
            self.gpuduel(*preparation, "--budget", "0")
        if "--steps" in words:
            at = words.index("--steps")
            del words[at : at + 2]
        words += ["--steps", str(steps), "--budget", "0", "--on", "cuda-sim", "--json", *more]
        verdict = json.loads(self.gpuduel(*words, code=1 if mistake else 0).stdout)
        return dict(verdict["first_difference"] or {})

    def test_wave(self) -> None:
        self.assertFalse(self.first_difference("wave", 10))
        self.assertEqual(self.first_difference("wave", 1, mistake=("max(x, 0)", "max(x, 1)"))["x"], 0)

    def test_reaction(self) -> None:
        self.assertFalse(self.first_difference("reaction", 10))

    def test_fluid(self) -> None:
        self.assertFalse(self.first_difference("fluid", 2))
        # Its wider tolerance still sees a neighbour too few.
        self.assertEqual(
            self.first_difference("fluid", 1, mistake=("own.uv(0, -1)).y", "own.uv()).y"))["pass"], 3
        )
