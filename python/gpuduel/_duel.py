"""A user's own shader against their own kernel. Both run in a child process, so a crash spares Python."""

import json
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._arrays import dense
from ._program import StrPath, file_word, option_words, output_of, text_of
from ._results import Results


@dataclass(frozen=True)
class Duel:
    """What `duel` found. It is true if `ok`."""

    status: str
    """Such as "identical", "within-bound" or "differs", or "ran" for a shader alone."""
    largest_error: list[float]
    """For each channel."""
    first_difference: dict[str, Any] | None
    """Its step, pass, x, y and channel."""
    explanation: list[str]
    warnings: list[str]
    output: NDArray[np.float32]
    """The truth's result."""
    results: Results
    """The times of both sides."""

    @property
    def ok(self) -> bool:
        return self.status != "differs"

    def __bool__(self) -> bool:
        return self.ok

    def __repr__(self) -> str:
        errors = ", ".join(f"{error:.3g}" for error in self.largest_error)
        heading = f"{self.status}; the largest errors are {errors}" if errors else self.status
        return "\n".join([heading, *self.explanation, *self.warnings])


def field_text(name: str, value: object, scratch_file: Path) -> str:
    sampling = ""
    if isinstance(value, tuple) and len(value) == 2 and isinstance(value[1], str):
        value, sampling = value[0], ":" + value[1]
    if not isinstance(value, str | os.PathLike):
        np.save(scratch_file, dense(name, value))
        value = scratch_file
    return f"{name}={os.fspath(value)}{sampling}"


def reasons_in(printed: str) -> list[str]:
    """Why a side failed or was skipped."""
    variants = json.loads(printed or "{}").get("variants", {})
    return [f"{name}: {variant['reason']}" for name, variant in variants.items() if variant["reason"]]


def duel(
    shader: StrPath,
    kernel: StrPath | None = None,
    /,
    *,
    field: Mapping[str, object] | None = None,
    set: Mapping[str, object] | None = None,
    **options: object,
) -> Duel:
    """Runs a fragment shader, or a TOML file of several, and checks a CUDA kernel against it.

    Each of `field` is an array or a path, or a pair of that and its sampling, such as "rgba16f,linear". `set`
    holds uniforms. `options` are those of `gpuduel duel --help`.

        gpuduel.duel("wave.frag", "wave.cu", field={"state": drop}, set={"damping": 0.99}, feedback="state")
    """
    words = [file_word(path) for path in (shader, kernel) if path is not None]
    with TemporaryDirectory() as folder:
        for number, (name, value) in enumerate((field or {}).items()):
            words += ["--field", field_text(name, value, Path(folder, f"field-{number}.npy"))]
        for name, value in (set or {}).items():
            words += ["--set", f"{name}={text_of(value)}"]
        output, results = Path(folder, "output.npy"), Path(folder, "results.json")
        words += ["--json", "-o", str(output), "--save", str(results), *option_words(options)]
        found = json.loads(output_of("duel", *words, reasons_in=reasons_in))
        return Duel(
            status=found["status"],
            largest_error=[float(error) for error in found["largest_error"]],
            first_difference=found["first_difference"],
            explanation=found["explanation"],
            warnings=found["warnings"],
            output=np.load(output),
            results=Results(results.read_text(encoding="utf-8")),
        )
