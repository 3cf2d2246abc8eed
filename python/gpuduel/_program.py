"""The `gpuduel` program, which reports and runs users' code, and Python's values as its words."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TypeAlias

import numpy as np

from ._native import DeviceError, InputError

StrPath: TypeAlias = str | os.PathLike[str]

PROGRAM = Path(__file__).parent / "bin" / "gpuduel"


def text_of(value: object) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(map(text_of, value))
    return str(value)


def file_word(path: StrPath) -> str:
    """A name that starts with a dash would pass for an option."""
    name = os.fspath(path)
    return "./" + name if name.startswith("-") else name


def option_words(options: Mapping[str, object]) -> list[str]:
    words = []
    for name, value in options.items():
        option = "--" + name.replace("_", "-")
        if not isinstance(value, bool | np.bool_):
            words += [] if value is None else [option, text_of(value)]
        elif value:
            words.append(option)
        elif name == "header":
            words.append("--no-header")
    return words


def output_of(*words: StrPath, reasons_in: Callable[[str], list[str]] = lambda _: []) -> str:
    """Runs a command. Exit codes 2 and 3 become errors; what it prints tells if outputs differ.

    `reasons_in` finds the causes of an error that the command tells only on standard output.
    """
    done = subprocess.run(
        [PROGRAM, *words], stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode in (0, 1):
        sys.stderr.write(done.stderr)
        return done.stdout
    lines = [*reasons_in(done.stdout), *(line.removeprefix("gpuduel: ") for line in done.stderr.splitlines())]
    message = "\n".join(lines) or f"gpuduel ended with code {done.returncode}"
    raise InputError(message) if done.returncode == 2 else DeviceError(message)
