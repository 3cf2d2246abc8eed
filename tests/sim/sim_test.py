"""`gpuduel sim`, as the owner of a CUDA program meets it."""

import json
import shutil
from pathlib import Path

from command import CommandTest

KERNELS = """#pragma once
template <int n> __global__ void reverse(int* values) {
  __shared__ int tile[n];
  tile[threadIdx.x] = values[threadIdx.x];
  __syncthreads();
#pragma unroll TURNS
  for (int turn = 0; turn < TURNS; ++turn) values[threadIdx.x] = 1 * tile[n - 1 - threadIdx.x];
}
#define LAUNCH(kernel, threads) kernel<<<1, threads>>>
inline void reverse_four(int* values, const int*) { LAUNCH(reverse<4>, 4)(values); }
"""

MAIN = """#include <kernels.cuh>
void show(const int* values);
int main(int argc, char** argv) {
  int* values;
  cudaMallocManaged(&values, 16);
  for (int i = 0; i < 4; ++i) scanf("%d", values + i);
  reverse_four(values, NULL);
  cudaDeviceSynchronize();
  show(values);
  for (int i = 1; i < argc; ++i) fprintf(stderr, "[%s]", argv[i]);
}
"""

SHOW = '#include <cstdio>\nvoid show(const int* v) { printf("%d %d %d %d\\n", v[0], v[1], v[2], v[3]); }\n'

# Its argument picks what goes wrong.
ACCIDENTS = """__global__ void total(const int* in, int* out) {
  *out += in[threadIdx.x];
}
__global__ void strided(const float* in, float* out) {
  out[threadIdx.x] = in[32 * threadIdx.x];
}
int main(int, char** argv) {
  int *in, *out;
  cudaMalloc(&in, 4096);
  cudaMalloc(&out, 128);
  cudaMemset(in, 0, 4096);
  cudaMemset(out, 0, 128);
  strided<<<1, 32>>>((float*)in, (float*)out);
  if (strstr(argv[1], "race")) total<<<2, 64>>>(in, out);
  if (strstr(argv[1], "race")) total<<<2, 64>>>(in, out);
  if (strstr(argv[1], "launch")) total<<<1, 2000>>>(in, out);
  if (strstr(argv[1], "crash")) abort();
  puts("done");
  return strstr(argv[1], "fail") ? 2 : 0;
}
"""


# The host calls that NVIDIA's samples make, and their way of declaring dynamic shared memory.
SAMPLE = """#include <cuda_profiler_api.h>
__global__ void mirror(int* rows) {
  extern int __shared__ row[];
  row[threadIdx.x] = rows[threadIdx.x] + threadIdx.x;
  __syncthreads();
  rows[threadIdx.x] = row[3 - threadIdx.x];
}
int main() {
  int *rows, first, major, grid, block;
  cudaEvent_t done;
  cudaEventCreateWithFlags(&done, cudaEventDisableTiming);
  cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0);
  cudaOccupancyMaxPotentialBlockSize(&grid, &block, mirror);
  cudaMallocAsync(&rows, 16, 0);
  cudaMemset2D(rows, 8, 0, 8, 2);
  mirror<<<1, 4, 16>>>(rows);
  cudaMemcpy(&first, rows, 4, cudaMemcpyDeviceToHost);
  cudaFreeAsync(rows, 0);
  cudaEventRecord(done);
  printf("%d %d %d %d %d\\n", first, major, grid, block, cudaEventQuery(done));
}
"""


class Programs(CommandTest):
    def test_the_calls_of_the_usual_samples_work(self) -> None:
        self.write("sample.cu", SAMPLE)
        self.assertEqual(self.gpuduel("sim", "sample.cu").stdout, "3 8 8 768 0\n")

    def test_the_example_has_the_two_mistakes_that_it_says(self) -> None:
        example = Path(__file__).resolve().parents[2] / "examples/sim/sum.cu"
        printed = self.gpuduel("sim", str(example), "--profile", code=1).stderr
        self.assertRegex(printed, r"sum\.cu:22: race: .*\n.*\*total \+= sums\[0\];\ngpuduel: found 1 fault")
        self.assertRegex(printed, r"own\[t \* each \+ i\];\n +global loads: 32 sectors a request; 4 would do")

    def test_a_program_of_several_files_gets_its_streams_and_arguments(self) -> None:
        self.write("my include/kernels.cuh", KERNELS)
        self.write("main.cu", MAIN)
        self.write("show.cpp", SHOW)
        words = ["sim", "main.cu", "show.cpp", "-I", "my include", "-DTURNS=2", "--", "--help", "--", "a b"]
        cache = self.scratch / "cache"
        for _ in range(2):
            ended = self.gpuduel(*words, typed="1 2 3 4", XDG_CACHE_HOME=str(cache))
            self.assertEqual((ended.stdout, ended.stderr), ("4 3 2 1\n", "[--help][--][a b]"))
        self.assertEqual(len(list(cache.rglob("*.so"))), 1)

        self.write(
            "my include/kernels.cuh", KERNELS.replace("1 * tile", "2 * tile").replace("__syncthreads", "//")
        )
        ended = self.gpuduel(*words, typed="1 2 3 4", code=1, XDG_CACHE_HOME=str(cache))
        self.assertRegex(ended.stderr, r"my include/kernels\.cuh:[47]: race: ")

    def test_faults_failures_and_counts_are_reported(self) -> None:
        self.write("a.cu", ACCIDENTS)
        words = ["sim", "a.cu", "--profile", "--report", "report.json", "--"]
        for accident, code, faults, complaint in [
            ("none", 0, [], "32 sectors a request; 4 would do"),
            ("fail", 1, [], "the program exited with code 2"),
            ("race", 1, [("race", "a.cu", 2)], "*out += in[threadIdx.x];"),
            ("launch", 1, [("launch", "a.cu", 16)], "1024"),
            ("race,crash", 1, [("race", "a.cu", 2)], "the program crashed (Aborted)"),
        ]:
            with self.subTest(accident):
                ended = self.gpuduel(*words, accident, code=code)
                self.assertEqual(ended.stdout, "" if "crash" in accident else "done\n")
                self.assertIn(complaint, ended.stderr)
                report = json.loads((self.scratch / "report.json").read_text())
                self.assertEqual([(f["kind"], f["file"], f["line"]) for f in report["faults"]], faults)
                first = report["launches"][0]
                self.assertEqual(
                    (first["kernel"], first["global_load_sectors"], first["global_store_sectors"]),
                    ("strided", 32, 4),
                )
        self.assertEqual(self.gpuduel("sim", "a.cu", "--no-check", "--", "race").stderr, "")


class Refusals(CommandTest):
    def refusal(self, source: str, *options: str) -> str:
        self.write("a.cu", source)
        return self.gpuduel("sim", "a.cu", *options, code=2).stderr

    def test_errors_name_the_users_line(self) -> None:
        self.write("b.cuh", "__global__ void k() {}\nvoid f() {\n  k<<<1, 1>>();\n}\n")
        self.assertRegex(
            self.refusal('#include <vector>\n#include "b.cuh"\n'), r"^(\./)?b\.cuh:3: <<< needs >>>"
        )
        source = "__global__ void k() {}\nvoid f() { k<<<1,\n1>>>(); }\nint x = oops;\n"
        self.assertRegex(self.refusal(source), r"a\.cu:4:.*oops")
        self.assertRegex(self.refusal('\n#include "cuda_utils.h"\n'), r"^a\.cu:2:.*error: .*cuda_utils\.h")
        self.assertIn(
            "f(int) is declared and used, but never defined", self.refusal("int f(int); int main() { f(1); }")
        )

    def test_what_the_simulator_lacks_gets_one_line(self) -> None:
        self.write("toolkit/crt/host_config.h", "")
        self.write("toolkit/cuda_runtime.h", "#error the toolkit's own")
        self.write("toolkit/mma.h", "")
        self.write("toolkit/cub/cub.cuh", "#include <absent.h>")
        for source, lack in [
            ("#include <cusparse.h>", "cusparse.h"),
            ("#include <mma.h>", "mma.h"),
            ('#include "cub/cub.cuh"', "cub/cub.cuh"),
            ("int main() { cudaIpcOpenMemHandle(); }", "cudaIpcOpenMemHandle, or it is misspelt"),
            ('__global__ void k(float* x) { asm("ex2.approx.f32 %0, %0;" : "+f"(*x)); }', "inline PTX"),
        ]:
            with self.subTest(lack):
                error = self.refusal(f"#include <cuda_runtime.h>\n\n{source}\n", "-I", "toolkit")
                self.assertEqual(error, f"a.cu:3: the simulator lacks {lack}\n")

    def test_bad_usage_is_explained(self) -> None:
        self.assertIn("--report would replace a.cu", self.refusal("int main() {}", "--report", "./a.cu"))
        self.assertIn("must end in .json", self.refusal("int main() {}", "--report", "b.cu"))
        self.assertIn("arguments go after --", self.refusal("int main() {}", "100"))
        self.assertIn("cannot read b.cu", self.refusal("int main() {}", "b.cu"))
        self.assertIn(
            "need a C++20 compiler", self.gpuduel("sim", "a.cu", code=3, PATH="/nowhere", CXX="").stderr
        )


class Thrust(CommandTest):
    def test_kernels_and_thrust_share_memory(self) -> None:
        if not shutil.which("nvcc"):
            self.skipTest("Thrust comes with the CUDA Toolkit, which is not installed")
        self.write(
            "a.cu",
            """#include <thrust/device_vector.h>
            #include <thrust/reduce.h>
            __global__ void number(int* values) { values[threadIdx.x] = threadIdx.x; }
            int main() {
              thrust::device_vector<int> values(100);
              number<<<1, 100>>>(thrust::raw_pointer_cast(values.data()));
              int last = 0;
              cudaMemcpy(&last, thrust::raw_pointer_cast(values.data()) + 99, 4, cudaMemcpyDeviceToHost);
              printf("%d %d", thrust::reduce(values.begin(), values.end()), last);
            }""",
        )
        self.assertEqual(self.gpuduel("sim", "a.cu").stdout, "4950 99")

    def test_it_is_found_where_conda_puts_it(self) -> None:
        self.write("conda/bin/nvcc", "#!/bin/sh\n")
        nvcc = self.scratch / "conda/bin/nvcc"
        nvcc.chmod(0o755)
        self.write("conda/targets/x86_64-linux/include/cccl/thrust/stand_in.h", "const int answer = 42;\n")
        self.write("a.cu", '#include <thrust/stand_in.h>\nint main() { printf("%d", answer); }')
        self.assertEqual(self.gpuduel("sim", "a.cu", GPUDUEL_NVCC=str(nvcc)).stdout, "42")
