"""Kernels as students write them. Each is for the lab that begins its name."""

import re
import shutil
from pathlib import Path

from support import LabTest, Results, outputs

KERNELS = Path(__file__).parent / "student"

# These are the lab's right kernel, LAB-ok.cu, with some of its text replaced.
EDITS = {
    "kmeans-no-atomics": {
        "atomicAdd(&sums[l[i] * d + a], p[i * d + a])": "sums[l[i] * d + a] += p[i * d + a]",
        "atomicAdd(&count[l[i]], 1)": "count[l[i]]++",
    },
    "reduce-bank-conflicts": {
        "h = 128; h > 0; h /= 2": "h = 1; h < 256; h *= 2",
        "(t < h) s[t] += s[t + h]": "(2 * h * t < 256) s[2 * h * t] += s[2 * h * t + h]",
    },
    "reduce-cg": {
        "__global__": "#include <cooperative_groups.h>\n__global__",
        "__syncthreads();  // level": "cooperative_groups::this_thread_block().sync();",
    },
    "reduce-early-return": {"s[t] = i < n ? in[i] : 0;": "s[t] = 0;\n  if (i >= n) return;\n  s[t] = in[i];"},
    "reduce-host-global-var": {"__global__": "int width = 256;\n__global__", "* 256": "* width"},
    "reduce-no-atomic": {"atomicAdd(out, s[0])": "*out += s[0]"},
    "reduce-no-device-keyword": {
        "__global__": "int plus(int a, int b) { return a + b; }\n__global__",
        "s[t] += s[t + h]": "s[t] = plus(s[t], s[t + h])",
    },
    "reduce-off-by-one": {"i < n": "i <= n"},
    "reduce-shared-initialiser": {"s[256]": "s[256] = {0}"},
    "reduce-shared-overrun": {
        "if (t < h) s[t] += s[t + h];": "int other = s[t + h];\n    __syncthreads();\n    s[t] += other;"
    },
    "reduce-uninit-shared": {"s[t] = i < n ? in[i] : 0;": "if (i < n) s[t] = in[i];"},
}


def source_of(name: str) -> str:
    if name not in EDITS:
        return (KERNELS / f"{name}.cu").read_text()
    text = source_of(name.split("-")[0] + "-ok")
    for old, new in EDITS[name].items():
        assert text.count(old) == 1, old
        text = text.replace(old, new)
    return text


def place_of(name: str, code: str) -> str:
    """A pattern for FILE:LINE, or nvcc's FILE(LINE), of the first line that has this code."""
    lines = source_of(name).splitlines()
    number = next(n for n, line in enumerate(lines, 1) if code in line and not line.startswith("//"))
    return rf"(?m)^{name.split('-')[0]}\.cu[:(]{number}\b"


class KernelTest(LabTest):
    def folder_for(self, name: str) -> Path:
        lab = name.split("-")[0]
        folder = self.scratch / lab
        if not folder.exists():
            self.start(lab, lab, counts=lab in self.labs_with_counts)
        (folder / f"{lab}.cu").write_text(source_of(name))
        return folder

    labs_with_counts: tuple[str, ...] = ()

    def check_kernel(self, name: str, code: int, **variables: str) -> Results:
        return self.check(self.folder_for(name), "--on", "cuda-sim", code=code, **variables)


class Faults(KernelTest):
    def test_a_fault_fails_and_names_its_line(self) -> None:
        for name, kind, code in [
            ("convolve-tile-too-small", "out-of-bounds", "s[t + 2] ="),
            ("convolve-write-off-by-one", "out-of-bounds", "if (i <= n)"),
            ("kmeans-no-atomics", "race", "+= p[i * d + a]"),
            ("reduce-host-global-var", "wrong-memory", "* width"),
            ("reduce-host-reads-device", "wrong-memory", "total += scratch[b]"),
            ("reduce-no-atomic", "race", "*out += s[0]"),
            ("reduce-off-by-one", "out-of-bounds", "i <= n"),
            ("reduce-shared-overrun", "out-of-bounds", "other = s[t + h]"),
            ("reduce-uninit-shared", "uninitialised", "s[t] += s[t + h]"),
        ]:
            with self.subTest(name):
                first_failure = next(iter(outputs(self.check_kernel(name, 1)).values()))
                self.assertRegex(first_failure, f"{place_of(name, code)}: {kind}: .*\n.*{re.escape(code)}")

    def test_an_initialised_shared_array_does_not_compile(self) -> None:
        results = self.check_kernel("reduce-shared-initialiser", 1)
        self.assertEqual(results["score"], 0)
        self.assertRegex(
            outputs(results)["reduce/cuda/large"], place_of("reduce-shared-initialiser", "= {0}")
        )


class Right(KernelTest):
    labs_with_counts = ("matmul", "reduce")

    def test_right_kernels_pass(self) -> None:
        self.check_kernel("kmeans-ok", 0)
        for name in ("reduce-cg", "reduce-ok"):
            with self.subTest(name):
                self.assertNotIn("would do", self.check_kernel(name, 0)["output"])

    def test_a_return_before_a_barrier_gets_a_note(self) -> None:
        self.assertRegex(
            self.check_kernel("reduce-early-return", 0)["output"], r"reduce\.cu:\d+: note: .*return"
        )

    def test_slow_kernels_pass_and_their_counts_show_why(self) -> None:
        for name, count, code in [
            ("matmul-uncoalesced", "global_load_sectors", "sum += p[y][j]"),
            ("reduce-bank-conflicts", "shared_load_wavefronts", "s[2 * h * t] +="),
        ]:
            with self.subTest(name):
                results = self.check_kernel(name, 0)
                part = results["extra_data"]["parts"][0]
                self.assertGreater(part["counts"][count], 1.5 * part["solution_counts"][count])
                self.assertRegex(results["output"], r"yours +solution")
                self.assertRegex(
                    results["output"], place_of(name, code).replace("^", "^ +") + ": .* would do"
                )


class Nvcc(KernelTest):
    def test_what_nvcc_refuses_does_not_pass(self) -> None:
        nvcc = shutil.which("nvcc") or shutil.which("/usr/local/cuda/bin/nvcc")
        if not nvcc:
            self.skipTest("nvcc is not installed")
        for name, code in [("reduce-host-global-var", "* width"), ("reduce-no-device-keyword", "= plus(")]:
            with self.subTest(name):
                results = self.check_kernel(name, 1, GPUDUEL_NVCC=nvcc)
                self.assertEqual(results["score"], 0)
                self.assertIn("nvcc refuses", outputs(results)["reduce/cuda/large"])
                self.assertRegex(outputs(results)["reduce/cuda/large"], place_of(name, code))
        self.check_kernel("reduce-ok", 0, GPUDUEL_NVCC=nvcc)
        self.check_kernel("reduce-ok", 0, GPUDUEL_NVCC="false")  # One that refuses everything is ignored.
