# mypy: allow-untyped-defs, allow-untyped-calls
"""duel, %%cuda and the notebooks."""

from pathlib import Path

import nbformat
import numpy as np
import pytest
from IPython.core.error import UsageError
from nbclient import NotebookClient

import gpuduel
from gpuduel._magic import cuda

NOTEBOOKS = Path(__file__).parents[2] / "examples" / "notebooks"


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.setenv("GPUDUEL_NVCC", "off")  # Some of these kernels have faults, which no GPU should meet.


def test_duel_runs_a_shader_and_finds_a_wrong_port():
    Path("add.frag").write_text(
        "uniform sampler2D state; uniform vec2 more; varying vec2 place;\n"
        "void main() { gl_FragColor = texture2D(state, place) + more.y; }"
    )
    Path("add.cu").write_text(
        "__global__ void add(const float* state, float* out, int width, int height) {\n"
        "  const int x = threadIdx.x, y = threadIdx.y;\n"
        "  const float more = x == 2 && y == 1 ? 0 : 5;\n"
        "  if (x < width && y < height) out[y * width + x] = state[y * width + x] + more;\n"
        "}"
    )
    state = np.arange(12, dtype=np.float32).reshape(4, 3).T
    field, uniforms = {"state": (state, "r32f,repeat")}, {"more": (0, 5)}
    alone = gpuduel.duel("add.frag", field=field, set=uniforms, feedback="state", steps=2)
    assert alone.ok and np.array_equal(alone.output, state + 10)

    port = gpuduel.duel("add.frag", "add.cu", field=field, set=uniforms, feedback="state", on="cuda-sim")
    assert not port and not port.results.ok and port.largest_error == [5]
    assert port.first_difference and (port.first_difference["x"], port.first_difference["y"]) == (2, 1)
    with pytest.raises(gpuduel.InputError, match="more"):
        gpuduel.duel("add.frag", field=field)

    Path("add.cu").write_text("void add(float* out) { cudaFree(out + 1); }")
    with pytest.raises(gpuduel.DeviceError, match="cuda-sim"):
        gpuduel.duel("add.frag", "add.cu:add", field=field, set=uniforms, on="cuda-sim")


def test_a_cell_of_cuda_shows_its_output_and_its_faulty_line(capsys):
    cell = """#include <cstdio>
        __global__ void fill(int* values) { values[threadIdx.x] = 1; }
        int main(int, char** words) {
          int* values;
          cudaMalloc(&values, COUNT * sizeof(int));
          fill<<<1, 8>>>(values);
          std::printf("got %s\\n", words[1]);
        }"""
    with pytest.raises(UsageError, match="fault"):
        cuda("--on cuda-sim -D COUNT=7 -- 'two words'", cell)
    printed = capsys.readouterr().out
    assert "got two words" in printed and "cell.cu:3" in printed
    cuda("--no-raise-error", "not a program")
    printed = capsys.readouterr().out
    assert "runs on the simulator: there is no nvcc" in printed and "error" in printed
    for line in ("--on cuda", "--on gl", "--porfile", "--on cuda --profile"):
        with pytest.raises(UsageError):
            cuda(line, cell)


def outputs_of(name):
    """Of each cell, as text."""
    notebook = nbformat.read(NOTEBOOKS / name, as_version=4)
    NotebookClient(notebook, timeout=600).execute()
    return [str(cell.outputs) for cell in notebook.cells if cell.cell_type == "code"]


def test_the_tour_runs():
    shown = "\n".join(outputs_of("tour.ipynb"))
    for part in ("Verdict ok", "product[3,5]", "<iframe", "cuda-sim/tuned", "sectors"):
        assert part in shown


def test_the_lab_fails_and_then_passes():
    *_, first_check, _, second_check = outputs_of("lab.ipynb")
    assert "combine.cu:3" in first_check and "6 of 6" not in first_check
    assert "6 of 6" in second_check
