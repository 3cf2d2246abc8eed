# mypy: allow-untyped-defs, allow-untyped-calls
"""run, check, compare and their results."""

import gc
import os
import signal
import subprocess
import sys
import threading
import time
import tracemalloc

import numpy as np
import pandas
import pytest
import scipy.sparse

import gpuduel

GRID = np.arange(24, dtype=np.float32).reshape(4, 6)
A, B = np.random.default_rng(1).standard_normal((2, 33, 33), np.float32)


def test_it_loads_after_another_library_has_used_the_cpp_runtime():
    # As PyTorch does. From then on, the runtime's thread-local variables cannot become static.
    code = "import ctypes; ctypes.CDLL('libstdc++.so.6').__cxa_get_globals(); import gpuduel"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize("on", ["cpu", "gl", "gl/textbook", "cuda-sim", None])
def test_sort_gives_what_numpy_does(on):
    keys = np.random.default_rng(2).integers(-99, 99, 1000)
    outputs = gpuduel.run("sort", keys, indices=True, on=on)
    assert outputs["keys"].dtype == np.int32
    assert np.array_equal(outputs["keys"], np.sort(keys))
    assert np.array_equal(outputs["indices"], np.argsort(keys, kind="stable"))


@pytest.mark.parametrize(
    "grid",
    [
        GRID.T,
        GRID[::-1, ::2],
        np.broadcast_to(GRID[0], (3, 6)),
        np.frombuffer(b"\0" + GRID.tobytes(), np.float32, offset=1).reshape(4, 6),
        GRID > 9,
        GRID.tolist(),
        pandas.DataFrame(GRID),
        *(GRID.astype(kind) for kind in (">f4", "f2", "f8", "u1", "i8", "u8")),
    ],
)
def test_any_layout_and_type_goes_in(grid):
    assert np.array_equal(gpuduel.run("heat", grid, steps=0)["grid"], grid)


def test_a_fitting_array_is_not_copied_by_numpy():
    values = np.ones(1 << 20, np.float32)
    tracemalloc.start()
    assert gpuduel.run("reduce", values, on="cpu")["value"] == 1 << 20
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < values.nbytes / 4


def test_an_output_is_the_callers_own():
    grid = GRID.copy()
    output = gpuduel.run("heat", grid, steps=0, on="cpu")["grid"]
    output += 1
    assert np.array_equal(grid, GRID)
    del grid
    gc.collect()
    assert np.array_equal(output, GRID + 1)
    assert gpuduel.run("sort", np.zeros(0, np.float32))["keys"].shape == (0,)


def test_lost_digits_give_a_warning():
    with pytest.warns(UserWarning, match="keys: f32 loses digits"):
        gpuduel.run("sort", [1 / 3])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok"])
def test_sparse_matrices_go_in(form):
    matrix = scipy.sparse.coo_array(([1, 2, 4, 8], ([0, 0, 2, 0], [3, 1, 0, 3])), shape=(3, 4)).asformat(form)
    assert gpuduel.run("spmv", matrix, x=[1, 10, 100, 1000], on="gl")["values"].tolist() == [9020, 0, 4]


def test_an_unsorted_matrix_is_left_as_it_was():
    matrix = scipy.sparse.csr_matrix(([1.0, 2.0, 4.0], [1, 0, 1], [0, 3]), shape=(1, 2))
    assert gpuduel.run("spmv", matrix, [1, 10])["values"].tolist() == [52]
    assert matrix.indices.tolist() == [1, 0, 1]


def test_sparse_matrices_come_out():
    inputs = gpuduel.make_input("spmv", size=50)
    assert inputs["matrix"].shape == (50, 50)
    assert np.array_equal(gpuduel.run("spmv", **inputs)["values"], gpuduel.run("spmv", size=50)["values"])


def test_a_file_gives_its_arrays_result(tmp_path):
    np.save(tmp_path / "grid.npy", GRID)
    from_file = gpuduel.run("heat", tmp_path / "grid.npy", boundary="periodic")
    assert np.array_equal(from_file["grid"], gpuduel.run("heat", grid=GRID, boundary="periodic")["grid"])


@pytest.mark.parametrize(
    ("arguments", "options", "cause"),
    [
        (("hate",), {}, "heat"),
        (("heat", GRID), {"stepz": 3}, "stepz"),
        (("heat", GRID), {"steps": "many"}, "steps"),
        (("heat", GRID), {"on": "gl/magic"}, "magic"),
        (("heat", GRID), {"size": 9}, "do not go with an array"),
        (("heat", GRID), {"grid": GRID}, "twice"),
        (("heat", GRID, 500), {}, "options go by name"),
        (("heat", np.zeros((2, 2, 2))), {}, "two dimensions"),
        (("heat", GRID * 1j), {}, "complex"),
        (("heat", [[1], [2, 3]]), {}, "grid"),
        (("heat", np.ma.masked_less(GRID, 3)), {}, "masked"),
        (("heat", scipy.sparse.eye(2)), {}, "not a sparse matrix"),
        (("spmv", GRID), {}, "not an array"),
        (("matmul", A), {}, "also needs b"),
        (("matmul", A, "b.npy"), {}, "not some of each"),
    ],
)
def test_bad_input_is_a_value_error_that_names_the_cause(arguments, options, cause):
    with pytest.raises(gpuduel.InputError, match=cause) as caught:
        gpuduel.run(*arguments, **options)
    assert isinstance(caught.value, ValueError)


def test_a_missing_device_is_a_device_error():
    with pytest.raises(gpuduel.DeviceError):
        gpuduel.run("heat", GRID, on="gl", device="no such card")
    assert {"cpu", "gl", "cuda-sim"} <= {each["name"] for each in gpuduel.devices() if each["available"]}


def test_check_allows_rounding_and_finds_an_error():
    product = A.astype(float) @ B
    assert gpuduel.check("matmul", A, B, outputs={"product": product}).rule == "within-bound"
    gpuduel.assert_agrees("matmul", A, B, outputs={"product": product})
    one_float_more = {"product": np.nextafter(product.astype(np.float32), np.float32(99))}
    assert gpuduel.check("matmul", A, B, outputs=one_float_more)
    assert not gpuduel.check("matmul", A, B, outputs=one_float_more, rule="identical")
    product[3, 5] += 0.01
    mismatch = gpuduel.check("matmul", A, B, outputs={"product": product}).mismatch
    assert mismatch and (mismatch.position, mismatch.wrong_count) == ((3, 5), 1)
    with pytest.raises(AssertionError, match=r"product\[3,5\]"):
        gpuduel.assert_agrees("matmul", A, B, outputs={"product": product})


def test_check_never_passes_what_it_has_not_seen():
    assert "shape" in gpuduel.check("matmul", A, B, outputs={"product": (A @ B)[1:]}).message
    assert not gpuduel.check("sort", [2, 1], outputs={"keys": [1.5, 2]})
    assert not gpuduel.check("sort", [2, 1], indices=True, outputs={"keys": [1, 2], "indices": [0, 1]})
    part = gpuduel.check("sort", [2, 1], indices=True, outputs={"keys": [1, 2]})
    assert part.ok and "without indices" in part.message
    for outputs in ({}, {"kees": [1, 2]}, {"indices": [1, 0]}):
        with pytest.raises(gpuduel.InputError):
            gpuduel.check("sort", [2, 1], outputs=outputs)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_check_names_an_output_that_no_rule_covers():
    outputs = gpuduel.run("gibbs", on="cpu") | {"theta_interval": 0}
    assert "without theta_interval" in gpuduel.check("gibbs", outputs=outputs).message


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("algorithm", gpuduel.algorithms())
def test_every_algorithm_passes_its_own_outputs_and_no_others(algorithm):
    outputs = gpuduel.run(algorithm, on="cpu")
    gpuduel.assert_agrees(algorithm, outputs=outputs)
    name, first = next(iter(outputs.items()))
    assert not gpuduel.check(algorithm, outputs=outputs | {name: 2 * np.abs(first) + 1000})


def test_results_are_tables_pages_and_files(tmp_path):
    results = gpuduel.compare("heat", sizes=["8x8", "16x8"], steps=[1, 3], on=["gl", "cuda-sim"], budget=1)
    table = results.to_pandas()
    assert results.ok and "gl/tuned" in repr(results)
    assert len(table) == 8 and set(table.steps) == {1, 3} and set(table.status) == {"identical"}
    assert "&lt;svg" in results._repr_html_() and "<svg" in results.figure("times")
    results.save(tmp_path / "saved.json")
    assert gpuduel.load(tmp_path / "saved.json").to_pandas().equals(table)

    (tmp_path / "wrong.json").write_text(
        (tmp_path / "saved.json").read_text().replace('"identical"', '"differs"')
    )
    assert not gpuduel.load(tmp_path / "wrong.json").ok
    with pytest.raises(gpuduel.InputError, match="absent"):
        gpuduel.load(tmp_path / "absent.json")


def test_compare_takes_arrays_and_leaves_open_devices_working():
    before = gpuduel.run("heat", GRID, on="gl")["grid"]
    table = gpuduel.compare("heat", GRID, on="gl", budget=1).to_pandas()
    assert table["size"].tolist() == ["6x4"]
    assert np.array_equal(gpuduel.run("heat", GRID, on="gl")["grid"], before)


@pytest.mark.parametrize(
    "call",
    [
        lambda: gpuduel.run("heat", GRID, steps=10**6, on="cuda-sim/textbook"),
        lambda: gpuduel.compare("map", sizes=list(range(1000, 1500)), on="gl", min_samples=10**5),
    ],
)
def test_ctrl_c_ends_a_long_call(call):
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A shell's background job starts ignoring it.
    # The timer's thread can run only if the call has released the GIL.
    threading.Timer(0.5, os.kill, (os.getpid(), signal.SIGINT)).start()
    start = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        call()
    assert time.monotonic() - start < 30
    assert gpuduel.run("reduce", [1, 2], on="cuda-sim")["value"] == 3
