from typing import TypeAlias

from ._arrays import Value

_Values: TypeAlias = dict[str, Value]
_Words: TypeAlias = list[str]
_Verdict: TypeAlias = tuple[bool, str, str, tuple[str, tuple[int, ...], str, str, int, int] | None]

version: str

class InputError(ValueError):
    """A bad option, array or file."""

class Unsupported(InputError):
    """A valid input that this variant or device cannot take."""

class DeviceError(RuntimeError):
    """A device is missing or failed."""

def input_names(algorithm: str, /) -> list[str]: ...
def summarise(path: str, /) -> tuple[str, bool]: ...
def find_nvcc() -> str | None: ...

# Each gives its result, its notes and its warnings.
def make_input(words: _Words, inputs: _Values, outputs: _Values, /) -> tuple[_Values, _Words, _Words]: ...
def run(words: _Words, inputs: _Values, outputs: _Values, /) -> tuple[_Values, _Words, _Words]: ...
def check(words: _Words, inputs: _Values, outputs: _Values, /) -> tuple[_Verdict, _Words, _Words]: ...
def compare(words: _Words, inputs: _Values, outputs: _Values, /) -> tuple[str, _Words, _Words]: ...
