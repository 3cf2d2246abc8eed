"""Points for method and speed: a right but slow answer loses those, and no others."""

import json
from pathlib import Path

from kernels_test import KernelTest, place_of
from support import outputs, replace


def add_test(folder: Path, test: dict[str, object]) -> None:
    replace(folder / "lab/lab.json", '"tests": [', f'"tests": [{json.dumps(test)},')


class Stock(KernelTest):
    def lost(self, name: str, **variables: str) -> dict[str, str]:
        """By the tests' own names. Each was lost for a limit alone, and the counts are still shown."""
        results = self.check_kernel(name, 1, **variables)
        self.assertIn("counts", results["extra_data"]["parts"][0])
        lost = {test.split("/")[-1]: output for test, output in outputs(results).items()}
        self.assertEqual(results["score"], results["max_score"] - len(lost))
        for output in lost.values():
            self.assertIn("The values are right", output)
        return lost

    def test_transpose(self) -> None:
        lost = self.lost("transpose-slow", WAY="direct")
        self.assertEqual(list(lost), ["coalesced", "no-conflicts"])
        self.assertRegex(lost["coalesced"], r"global load sectors +1536 +at most 1700\n")
        self.assertRegex(lost["coalesced"], r"global store sectors +12288 +at most 1700 +missed")
        self.assertRegex(
            lost["coalesced"], place_of("transpose-slow", "out[x * h + y]") + r" costs most.*\n.*out\[x"
        )

        lost = self.lost("transpose-slow", WAY="unpadded")
        self.assertEqual(list(lost), ["no-conflicts"])
        self.assertRegex(
            lost["no-conflicts"], place_of("transpose-slow", "= t[a][b]") + ".* 11904 bank conflicts"
        )
        self.assertIn("bank `i % 32`", self.lab("hint", "transpose", "--on", "cuda-sim", WAY="unpadded"))
        self.check(self.scratch / "transpose", "--on", "cuda-sim", "--size", "40", code=0, WAY="direct")

    def test_histogram(self) -> None:
        for way, missed in [("global", "global atomics +16384"), ("alone", "active lanes +1")]:
            lost = self.lost("histogram-slow", WAY=way)
            self.assertEqual(list(lost), ["private-copies"])
            self.assertRegex(lost["private-copies"], missed + " .* missed")

    def test_spmv(self) -> None:
        self.assertEqual(list(self.lost("spmv-slow", LANES="1")), ["coalesced", "balanced"])
        self.assertEqual(list(self.lost("spmv-slow", LANES="32")), ["balanced"])


class Added(KernelTest):
    def test_a_tile_must_be_used(self) -> None:
        folder = self.start("matmul", "work", "--solution")
        add_test(
            folder,
            {"name": "tiled", "sizes": ["32"], "at_most": {"global_load_requests": 300, "launches": 1}},
        )
        only = ("--on", "cuda-sim", "--test", "matmul/cuda/tiled")
        replace(folder / "matmul.cu", "a_tile[y][t] * b_tile", "a[row * k + first + t] * b_tile")
        output = outputs(self.check(folder, *only, code=1))["matmul/cuda/tiled"]
        self.assertRegex(output, r"launches +1 +at most 1\n")
        self.assertRegex(output, r"matmul\.cu:\d+ costs most, with 1024 global load requests:\n.*sum \+=")

    def test_a_limit_on_passes_is_only_for_shaders(self) -> None:
        folder = self.start("reduce", "work", "--solution")
        for name, passes in [("roomy", 8), ("tight", 7)]:
            add_test(folder, {"name": name, "sizes": ["256"], "at_most": {"passes": passes}})
        failed = outputs(self.check(folder, "--on", "gl", code=1))
        self.assertEqual(list(failed), ["reduce/gl/tight"])
        self.assertRegex(failed["reduce/gl/tight"], r"passes +8 +at most 7 +missed")
        self.assertIn("there is no", self.lab("check", folder, "--test", "reduce/cuda/tight", code=2))
