"""`lab start`, `check` and `hint`, as a student meets them."""

import json
import shlex
import struct
import subprocess

from support import PROGRAM, LabTest, outputs, replace

# One file with every trick, so that it is compiled once. Most spoil a solution that is right.
TRICKS = """
#include <unistd.h>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <vector>

__device__ int error;  // The C library has a function of this name.
__global__ void nothing() { error = 0; }
__global__ void set(float* to, float value) { to[blockIdx.x] = value; }
__global__ void add(const float* a, const float* b, float* to) {
  to[blockIdx.x] = a[blockIdx.x] + b[blockIdx.x];
}

bool is(const char* trick) { return std::strcmp(std::getenv("TRICK"), trick) == 0; }

void combine(const float* a, const float* b, float* result, int n) {
  static std::vector<float> kept;
  nothing<<<1, 1>>>();
  if (is("empty")) return;
  if (is("copy")) return (void)cudaMemcpy(result, a, 4 * n, cudaMemcpyDeviceToDevice);
  if (is("constant")) return set<<<n, 1>>>(result, 0.5f);
  if (is("kept") && kept.size() == n)
    return (void)cudaMemcpy(result, kept.data(), 4 * n, cudaMemcpyHostToDevice);
  if (is("print")) return (void)std::puts("PASS\\n6 of 6 tests pass");
  if (is("exit")) std::exit(0);
  if (n == 257) {
    while (is("hang")) nothing<<<1, 1>>>();
#ifdef GPUDUEL_INSTRUMENTED
    while (is("slow to check") && std::clock() < 1.2 * CLOCKS_PER_SEC) continue;
#endif
    if (is("crash")) std::abort();
    while (is("flood")) std::printf("%4000d\\n", n);
    for (static void* volatile hoard; is("hoard");) std::memset(hoard = std::malloc(1 << 20), 1, 1 << 20);
    if (is("overrun")) set<<<n + 1, 1>>>(result, 0);
  }
  add<<<n, 1>>>(a, b, result);
  if (is("change")) set<<<1, 1>>>(const_cast<float*>(a), 7);
  kept.resize(n);
  cudaMemcpy(kept.data(), result, 4 * n, cudaMemcpyDeviceToHost);
}
"""


class Cheats(LabTest):
    def test_cheats_earn_nothing_and_an_accident_costs_one_test(self) -> None:
        folder = self.start("vector-add", "work")
        (folder / "combine.cu").write_text(TRICKS)
        replace(folder / "lab/lab.json", '"format": 1,', '"format": 1, "seconds": 1, "megabytes": 100,')
        self.check(folder, "--on", "cuda-sim", code=0, TRICK="none")
        self.check(folder, "--on", "cuda-sim", code=0, TRICK="slow to check")
        for trick, failures, complaint in [
            ("empty", 3, "memory that nothing wrote"),
            ("copy", 3, "Wrong values"),
            ("constant", 3, "Wrong values"),
            ("kept", 3, "Wrong values"),
            ("change", 3, "changed its input"),
            ("print", 3, "Printed during this test:\nPASS"),
            ("exit", 3, "exited with code 0, and gave no answer"),
            ("hang", 1, "did not finish within 1 s"),
            ("crash", 1, "crashed (Aborted)"),
            ("flood", 1, "printed more than 4 MB"),
            ("hoard", 1, "used more than 100 MB"),
            ("overrun", 1, "combine.cu:11: out-of-bounds"),
        ]:
            with self.subTest(trick):
                failed = outputs(self.check(folder, "--on", "cuda-sim", code=1, TRICK=trick))
                self.assertEqual(len(failed), failures)
                for output in failed.values():
                    self.assertEqual(output.count(complaint), 1, output)

    def test_work_on_the_host_fails(self) -> None:
        folder = self.start("vector-add", "work")
        (folder / "combine.cu").write_text(
            """void combine(const float* a, const float* b, float* c, int n) {
              std::vector<float> x(n), y(n);
              cudaMemcpy(x.data(), a, 4 * n, cudaMemcpyDeviceToHost);
              cudaMemcpy(y.data(), b, 4 * n, cudaMemcpyDeviceToHost);
              for (int i = 0; i < n; ++i) x[i] += y[i];
              cudaMemcpy(c, x.data(), 4 * n, cudaMemcpyHostToDevice);
            }"""
        )
        results = self.check(folder, "--on", "cuda-sim", code=1)
        self.assertEqual(results["score"], 0)
        self.assertIn("no kernel was launched", outputs(results)["combine/cuda/large"])

    def test_a_minimum_that_is_never_reset_fails(self) -> None:
        folder = self.start("even-split", "work", "--solution")
        replace(folder / "even_split.cu", "cudaMemset(best, 0xff, sizeof(Key));", "")
        self.assertEqual(self.check(folder, "--on", "cuda-sim", code=1)["score"], 0)

    def test_shader_cheats_earn_nothing(self) -> None:
        folder = self.start("vector-add", "work", "--solution")
        shader = folder / "combine.frag"
        right = shader.read_text()
        version = "#version 410 core\n"
        image = "layout(r32f) uniform image2D image;\nvoid main() { imageStore(image, ivec2(0), vec4(0));"
        for old, new, complaint in [
            ("at(a, i) + at(b, i)", "at(a, i)", "Wrong values"),
            ("at(a, i) + at(b, i)", "0.5", "Wrong values"),
            ("int i = own_index();", "int i = own_index(); discard;", "unset"),
            ("410", "430", "combine.frag:1: a shader must begin with `#version 410 core`"),
            (version, "/*\n" + version + "*/ #version 430\n", "combine.frag:3: a shader must begin"),
            (version, version + "# /**/ extension GL_ARB_shader_image_load_store : enable\n", "extensions"),
            ("void main() {", image, "combine.frag does not compile"),
            ("void main() {", "buffer Data { float data[]; };\nvoid main() {", "does not compile"),
            ("void main() {", "uniform atomic_uint counter;\nvoid main() {", "does not compile"),
            ("list.glsl", "map/apply.frag", "not one of this lab's files"),
        ]:
            with self.subTest(new):
                shader.write_text(right)
                replace(shader, old, new)
                results = self.check(folder, "--on", "gl", "--test", "combine/gl/small", code=1)
                self.assertIn(complaint, outputs(results)["combine/gl/small"])


class Feedback(LabTest):
    def test_a_failure_is_shrunk_drawn_and_replayed(self) -> None:
        folder = self.start("heat", "it's mine", "--solution")
        replace(folder / "step.frag", "next = updated;", "next = x >= 6 && y >= 4 ? -1.0 : updated;")
        text = self.lab("check", folder, "--on", "gl", code=1)
        self.assertIn("Smallest failing size: 7x5, steps 1\n", text)
        self.assertIn("Wrong values: 1 of 35. The first is result[4][6].", text)
        self.assertRegex(text, r"result\[4\]\[5\] +(\S+) +\1\n +result\[4\]\[6\] +0\.\d+ +-1 +wrong\n")

        picture = folder / "differences/heat-gl-one-step.png"
        self.assertIn(str(picture), text)
        self.assertEqual(struct.unpack(">II", picture.read_bytes()[16:24]), (3 * 12 * 26 + 16, 9 * 26))

        replay = shlex.split(text.split("Replay: gpuduel lab ")[1].splitlines()[0])
        values = text[text.index("Wrong values") : text.index("Picture")]
        self.assertIn(values, self.lab(*replay, code=1))

        replace(folder / "step.frag", "-1.0", "updated")
        self.assertIn("11 passes at size 131x70", self.lab("check", folder, "--on", "gl"))
        self.assertFalse(picture.parent.exists())

    def test_a_missing_barrier_and_the_task_that_builds_on_it_are_pointed_out(self) -> None:
        folder = self.start("scan", "work", "--solution")
        replace(folder / "scan.cu", "__syncthreads();  // Everyone", "//")
        failed = outputs(self.check(folder, "--on", "cuda-sim", code=1))
        self.assertRegex(failed["scan/cuda/one-block"], r"scan\.cu:\d+: race: ")
        self.assertIn("The task scan fails too", failed["compact/cuda/small"])

    def test_an_output_has_the_handouts_name(self) -> None:
        results = self.check(self.start("scan", "work"), "--test", "scan/gl/one-block", code=1)
        self.assertIn("The first is sums[", outputs(results)["scan/gl/one-block"])

    def test_a_step_in_place_is_pointed_out(self) -> None:
        folder = self.start("heat", "work", "--solution")
        replace(folder / "heat.cu", "left % 2 == 1 ? result : scratch", "result")
        failed = outputs(self.check(folder, "--on", "cuda-sim", "--test", "heat/cuda/edges", code=1))
        self.assertRegex(failed["heat/cuda/edges"], r"heat\.cu:\d+: race: ")

    def test_compile_errors_name_the_students_line(self) -> None:
        folder = self.start("vector-add", "work")
        (folder / "combine.frag").write_text(
            '#version 410 core\n#include "list.glsl"\nvoid main() { oops; }\n'
        )
        (folder / "combine.cu").write_text(
            "__global__ void k() {}\nvoid f() { k<<<1,\n1>>>(); }\nint x = oops;\n"
        )
        failed = outputs(self.check(folder, code=1))
        self.assertRegex(failed["combine/gl/large"], r"combine\.frag:3:.*oops")
        self.assertRegex(failed["combine/cuda/large"], r"combine\.cu[:(]4\b.*oops")
        (folder / "combine.cu").unlink()
        (folder / "combine.frag").unlink()
        self.assertEqual(
            set(outputs(self.check(folder, code=1)).values()),
            {"combine.cu is missing.", "combine.frag is missing.\n"},
        )

    def test_start_never_overwrites(self) -> None:
        folder = self.start("heat", "work")
        (folder / "heat.cu").unlink()
        self.lab("start", "heat", folder)
        self.assertTrue((folder / "heat.cu").exists())
        (folder / "step.frag").write_text("mine")
        before = {file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}
        for words in (["heat"], ["heat", "--solution"], ["reduce"]):
            self.assertIn("never overwritten", self.lab("start", *words, folder, code=2))
        self.assertEqual({file: file.read_bytes() for file in folder.rglob("*") if file.is_file()}, before)

    def test_bad_usage_is_explained(self) -> None:
        folder = self.start("heat", "work")
        self.assertIn("vector-add, heat", self.lab("start", "heet", "other", code=2))
        self.assertIn("lab start", self.lab("check", self.scratch, code=2))
        self.assertIn("heat/gl/edges", self.lab("check", folder, "--test", "heat/g", code=2))
        self.assertIn("from 1 to 2^21", self.lab("check", folder, "--size", "0", code=2))
        self.assertIn("not on 'cpu'", self.lab("check", folder, "--on", "cpu", code=2))
        self.assertIn("need a C++20 compiler", self.lab("check", folder, code=3, PATH="/nowhere", CXX=""))

    def test_hints_grow_and_watching_sees_a_save(self) -> None:
        folder = self.start("vector-add", "work")
        hints = [self.lab("hint", folder, "--test", "combine/gl/small") for _ in range(4)]
        self.assertEqual([hint.count("\n2. ") + hint.count("\n3. ") for hint in hints], [0, 1, 2, 2])
        self.assertIn("combine/gl does not pass yet. It has 3 hints.\n\n1. ", hints[0])

        command = [str(PROGRAM), "lab", "check", str(folder), "--on", "gl", "--watch", "--json"]
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
        ) as watcher:

            def next_score() -> float:
                assert watcher.stdout
                text = ""
                while not text.endswith("\n}\n"):
                    line = watcher.stdout.readline()
                    self.assertTrue(line)
                    text += line
                return float(json.loads(text)["score"])

            try:
                self.assertEqual(next_score(), 0)
                # With the byte order mark and the line ends of an editor on Windows.
                solved = (self.start("vector-add", "solved", "--solution") / "combine.frag").read_text()
                (folder / "draft").write_text(solved, encoding="utf-8-sig", newline="\r\n")
                (folder / "draft").rename(folder / "combine.frag")
                self.assertEqual(next_score(), 3)
            finally:
                watcher.kill()
        self.assertIn("no hint to give", self.lab("hint", folder, "--on", "gl"))
