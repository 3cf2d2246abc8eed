"""A wave shader, and a port of it into which `--set mistake=N` plants a mistake. One build serves all."""

import ast
import json
import math
import struct
from typing import Any

from command import CommandTest

WIDTH, HEIGHT = 20, 16

SHADER = """uniform sampler2D state;
uniform float damping;
uniform vec2 texel;
varying vec2 uv;
void main() {
  vec2 here = texture2D(state, uv).xy;
  float around = texture2D(state, uv + vec2(texel.x, 0.0)).x + texture2D(state, uv - vec2(texel.x, 0.0)).x
               + texture2D(state, uv + vec2(0.0, texel.y)).x + texture2D(state, uv - vec2(0.0, texel.y)).x;
  float speed = (here.y + 0.25 * around - here.x) * damping;
  gl_FragColor = vec4(here.x + speed, speed, 0.0, 1.0);
}
"""

MISTAKES = [
    "none", "wraps", "half_texel", "one_texel", "flips", "swaps", "rounds", "skips_border",
    "late", "constant", "writes_outside", "hangs", "crashes",
]  # fmt: skip

KERNEL = f"""enum {{ {", ".join(MISTAKES)} }};
__global__ void wave(cudaTextureObject_t state, float4* out, int width, int height, int step,
                     float damping, float2 texel, int mistake) {{
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
  if (x >= width || y >= height || (mistake == skips_border && (x == 0 || y == 0))) return;
  float u = (x + 0.5f) / width, v = (y + 0.5f) / height;
  if (mistake == half_texel) u = float(x) / width, v = float(y) / height;
  if (mistake == one_texel) u += texel.x;
  if (mistake == flips) v = 1 - v;
  const auto at = [&](float du, float dv) {{
    const float s = u + du, t = v + dv;
    return mistake == wraps ? tex2D<float4>(state, s - floorf(s), t - floorf(t)) : tex2D<float4>(state, s, t);
  }};
  const float4 here = at(0, 0);
  const float around = at(texel.x, 0).x + at(-texel.x, 0).x + at(0, texel.y).x + at(0, -texel.y).x;
  const float speed = (here.y + 0.25f * around - here.x) * damping;
  float4 next = make_float4(here.x + speed, speed, 0, mistake == constant ? 0 : 1);
  if (mistake == swaps) next = make_float4(next.y, next.x, 0, 1);
  if (mistake == rounds) next.x *= 1.0000005f;
  if (mistake == late && step == 3 && x == 7 && y == 5) next.y += 0.01f;
  while (mistake == hangs) atomicAdd(&out->x, 0);
  if (mistake == crashes) __builtin_trap();
  out[y * width + x + (mistake == writes_outside)] = next;
}}
"""


class PairTest(CommandTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("wave.frag", SHADER)
        self.write("wave.cu", KERNEL)
        values = []
        for y in range(HEIGHT):
            for x in range(WIDTH):
                values += [math.sin(0.5 * x + 0.02 * y * y) + 0.05 * y, 0.1 * math.cos(0.3 * x * y), 0, 1]
        self.write_array("drop.npy", (HEIGHT, WIDTH, 4), values)

    def write_array(self, name: str, shape: tuple[int, ...], values: list[float]) -> None:
        header = f"{{'descr': '<f4', 'fortran_order': False, 'shape': {shape}}}\n".encode()
        data = struct.pack(f"<H{len(header)}s{len(values)}f", len(header), header, *values)
        (self.scratch / name).write_bytes(b"\x93NUMPY\1\0" + data)

    def read_array(self, name: str) -> tuple[tuple[int, ...], list[float]]:
        data = (self.scratch / name).read_bytes()
        end = 10 + struct.unpack_from("<H", data, 8)[0]
        shape = ast.literal_eval(data[10:end].decode())["shape"]
        return shape, list(struct.unpack_from(f"<{math.prod(shape)}f", data, end))

    def wave(self, mistake: str = "none", sampling: str = "nearest", steps: int = 5) -> list[str]:
        """The words of the command. Kernels stay on the simulator, since some are faulty."""
        return [
            *"duel wave.frag wave.cu --feedback state --set damping=0.99 --on cuda-sim --budget 0".split(),
            *["--field", f"state=drop.npy:{sampling}", "--steps", str(steps)],
            *["--set", f"texel={1 / WIDTH},{1 / HEIGHT}", "--set", f"mistake={MISTAKES.index(mistake)}"],
        ]

    def verdict(self, *words: str, code: int = 0) -> Any:
        return json.loads(self.gpuduel(*words, "--json", code=code).stdout)
