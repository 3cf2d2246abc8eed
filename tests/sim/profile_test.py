"""`gpuduel profile`."""

import json
import shutil
from typing import Any

from command import PROGRAM, CommandTest


class Profile(CommandTest):
    def profile(self, *words: str, code: int = 0) -> dict[str, Any]:
        return dict(json.loads(self.gpuduel("profile", *words, "--json", code=code).stdout))

    def test_a_kernels_sectors_are_those_of_its_arrays(self) -> None:
        words = ["map", "--op", "add", "--size", "4096", "--on", "cuda/textbook"]
        (launch,) = self.profile(*words)["launches"]
        self.assertEqual(
            [launch[f"global_{count}"] for count in ("load_requests", "load_sectors", "store_sectors")],
            [2 * 4096 // 32, 2 * 4096 * 4 // 32, 4096 * 4 // 32],
        )
        self.assertIn("cuda_backend/algorithms/map/textbook.cu", {line["file"] for line in launch["lines"]})
        self.assertIn("4 sectors a request", self.gpuduel("profile", *words).stdout)

    def test_each_step_of_heat_is_a_pass_over_the_grid(self) -> None:
        words = ["heat", "--size", "20x10", "--steps", "3", "--on", "gl/textbook"]
        steps = [one for one in self.profile(*words)["passes"] if one["program"].endswith(".frag")]
        self.assertEqual([(one["fragments"], one["bytes_written"]) for one in steps], [(200, 800)] * 3)
        self.assertRegex(self.gpuduel("profile", *words).stdout, r"\.frag +3 +600 +2400\n")

    def test_a_fault_planted_in_the_installed_sources_is_found(self) -> None:
        prefix = PROGRAM.parent.parent
        self.program = self.scratch / "bin/gpuduel"
        self.program.parent.mkdir()
        shutil.copy(PROGRAM, self.program)
        for folder in ("include", "lib"):
            (self.scratch / folder).symlink_to(prefix / folder)
        sources = shutil.copytree(prefix / "share/gpuduel/sources", self.scratch / "share/gpuduel/sources")
        kernel = sources / "cuda_backend/algorithms/map/textbook.cu"
        kernel.write_text(kernel.read_text().replace("values[i] = a[i] + b[i]", "values[i / 2] += a[i]"))
        faults = self.profile("map", "--op", "add", "--size", "1000", "--on", "cuda-sim/textbook", code=1)[
            "faults"
        ]
        self.assertIn(("race", str(kernel.relative_to(sources))), [(f["kind"], f["file"]) for f in faults])

    def test_what_cannot_be_profiled_is_explained(self) -> None:
        self.assertIn("not cpu/reference", self.gpuduel("profile", "map", "--on", "cpu", code=2).stderr)
        self.assertIn(
            "needs a real GPU", self.gpuduel("profile", "matmul", "--on", "cuda/tensor", code=2).stderr
        )
