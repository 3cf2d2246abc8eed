"""The forms of `gpuduel duel`, what it writes and what it refuses."""

import json

from pair import KERNEL, SHADER, PairTest

SPLIT = """#version 330
uniform sampler2D source;
uniform float gain;
layout(location = 0) out vec4 scaled;
layout(location = 1) out vec4 place;
void main() {
  scaled = gain * texelFetch(source, ivec2(gl_FragCoord.xy), 0);
  place = vec4(gl_FragCoord.xy, 0, 0);
}
"""

HALVE = """#version 330
uniform sampler2D fine;
out vec4 coarse;
void main() { coarse = texelFetch(fine, 2 * ivec2(gl_FragCoord.xy), 0); }
"""

KERNELS = """#include <glm/glm.hpp>
namespace port {
__global__ void split(const float4* source, glm::vec2* out0, glm::vec2* out1, int width, int height, float gain) {
  const glm::ivec2 at(blockIdx.x * 16 + threadIdx.x, blockIdx.y * 16 + threadIdx.y);
  if (at.x >= width || at.y >= height) return;
  out0[at.y * width + at.x] = glm::vec2(source[at.y * width + at.x].x * source[0].w) * gain;
  out1[at.y * width + at.x] = glm::vec2(at) + 0.5f;
}
}
__global__ void pick(const float* fine, float* out, int stride, int skew) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = fine[2 * blockIdx.x * stride + 2 * threadIdx.x + skew];
}
void halve(float* out, const float* fine, int fine_width, int width, int height, const int* skew, int step) {
  int skews[2];
  cudaMemcpy(skews, skew, sizeof skews, cudaMemcpyDeviceToHost);
  pick<<<height, width>>>(fine, out, fine_width, skews[step]);
}
"""

PASSES = """steps = 2
[set]
gain = 2
skew = [0, 0]
[fields.heights]
file = "heights.npy"
[fields.places]
size = "4x2"
format = "rg32f"
[fields.small]
size = "2x1"
format = "r32f"
[[passes]]
shader = "split.frag"
kernel = "port.cu:split"
inputs = { source = "heights" }
out = ["heights", "places"]
repeat = 2
[[passes]]
shader = "halve.frag"
kernel = "port.cu:halve"
inputs = { fine = "heights" }
out = "small"
"""


class Passes(PairTest):
    def setUp(self) -> None:
        super().setUp()
        for name, text in {"split.frag": SPLIT, "halve.frag": HALVE, "port.cu": KERNELS}.items():
            self.write(f"flow/{name}", text)
        self.write("flow/flow.toml", PASSES)
        self.write_array("flow/heights.npy", (2, 4), [1, 2, 3, 4, 5, 6, 7, 8])

    def test_passes_targets_glm_a_host_function_truths_and_trace(self) -> None:
        words = ["duel", "flow/flow.toml", "--on", "cuda-sim", "--budget", "0"]
        self.assertEqual(self.verdict(*words, "-o", "small.npy")["status"], "identical")
        self.assertEqual(self.read_array("small.npy"), ((1, 2), [16, 48]))
        first = self.verdict(*words, "--set", "skew=0,1", code=1)["first_difference"]
        self.assertEqual((first["step"], first["pass"], first["field"]), (1, 1, "small"))

        for on, passes in {"gl": 6, "cuda-sim": 14}.items():  # Wider texels take a launch each way.
            trace = json.loads(self.gpuduel("trace", "flow/flow.toml", "--on", on, "--json").stdout)
            self.assertEqual((trace["pass_count"], trace["outputs"]["small"]), (passes, [[[16], [48]]]))

        self.write("flow/flow.toml", 'truth = "kernel"\n' + PASSES)
        variants = self.verdict(*words, "--set", "skew=0,1", "-o", "small.npy", code=1)["variants"]
        self.assertEqual(variants["gl/shader"]["status"], "differs")
        self.assertEqual(self.read_array("small.npy")[1], [32, 64])

        self.write("flow/flow.toml", PASSES.replace('"r32f"', '"r32f"\ntruth = "../small.npy"'))
        variants = self.verdict(*words, "--set", "skew=0,1", code=1)["variants"]
        self.assertEqual([one["status"] for one in variants.values()], ["differs", "identical"])

    def test_a_mistake_in_the_file_has_its_line(self) -> None:
        for old, new, message in [
            ("repeat", "repeats", "flow.toml:18: 'repeats' is not known"),
            ('out = "small"', 'out = "tiny"', "flow.toml:23: there is no [fields.tiny]"),
            ('"rg32f"', '"rg32"', "flow.toml:9: 'rg32' is no format"),
            ("gain = 2", "gain = ", "flow.toml:3: "),
            ('"4x2"', '"4x3"', "must have one size"),
        ]:
            self.write("flow/flow.toml", PASSES.replace(old, new))
            self.assertIn(message, self.gpuduel("duel", "flow/flow.toml", code=2).stderr)


class OnePair(PairTest):
    def test_a_shader_runs_alone(self) -> None:
        self.write("a.frag", "void mainImage(out vec4 c, vec2 p) { c = vec4(p, iFrame, 1); }")
        self.gpuduel("duel", "a.frag", "--size", "2x1", "--steps", "3", "-o", "a.npy")
        self.assertEqual(self.read_array("a.npy"), ((1, 2, 4), [0.5, 0.5, 2, 1, 1.5, 0.5, 2, 1]))

    def test_results_go_to_report_and_diff(self) -> None:
        self.gpuduel(*self.wave(), "--save", "right.json")
        outputs = ["--save", "wrong.json", "--html", "wrong.html", "--picture", "wrong.png"]
        self.gpuduel(*self.wave("flips"), *outputs, code=1)
        page = (self.scratch / "wrong.html").read_text()
        self.assertIn("flipped top to bottom", page)
        self.assertEqual(page.count("data:image/png"), 3)
        self.assertTrue((self.scratch / "wrong.png").read_bytes().startswith(b"\x89PNG"))
        self.gpuduel("report", "right.json", "-o", "right.md")
        self.assertIn("duel wave.frag wave.cu", (self.scratch / "right.md").read_text())
        self.gpuduel("diff", "right.json", "right.json")

    def test_init_writes_a_stub_that_compiles_and_overwrites_nothing(self) -> None:
        words = ["duel", "--init", "wave.frag", "--field", "state=drop.npy", "--feedback", "state"]
        self.assertIn("wave.cu is there already", self.gpuduel(*words, code=2).stderr)
        (self.scratch / "wave.cu").unlink()
        self.gpuduel(*words)
        self.assertIn("float damping, float2 texel", (self.scratch / "wave.cu").read_text())
        self.assertIn("0 everywhere", self.gpuduel("duel", "duel.toml", "--on", "cuda-sim", code=1).stdout)

    def test_errors_name_the_users_line(self) -> None:
        self.write("wave.frag", SHADER.replace("here.y +", "hear.y +"))
        self.assertIn("wave.frag:9", self.gpuduel(*self.wave(), code=2).stderr)
        self.write("wave.frag", SHADER)
        self.write("wave.cu", KERNEL.replace("here.y +", "hear.y +"))
        self.assertRegex(self.gpuduel(*self.wave(), code=2).stderr, r"\nwave\.cu:16:")

    def test_bad_requests_are_refused(self) -> None:
        for more, message in [
            (["--field", "damping=drop.npy"], "wave.cu:3: the parameter damping must be a float4*"),
            (["--field", "state=drop.npy:rg32f"], "has 4 channels, and rg32f holds 2"),
            (["--field", "state=drop.npy:cubic"], "'cubic' is no format"),
            (["--set", "mistake=0.5"], "wave.cu:3: the parameter mistake cannot hold 0.5"),
            (["--set", "dampng=1"], "dampng is set, but no shader or kernel has that name"),
            (["--size", "8x8"], "the output replaces state, which is 20x16"),
            (["-o", "drop.npy"], "would replace the input"),
        ]:
            self.assertIn(message, self.gpuduel(*self.wave(), *more, code=2).stderr)
        unfed = self.gpuduel(*self.wave()[:-2], code=2)
        self.assertIn("wave.cu:3: the parameter mistake is fed by nothing", unfed.stderr)
