"""The same algorithms as fragment shaders and as CUDA kernels: equal, timed and explained.

    warm = gpuduel.run("heat", grid, steps=500, on="gl")["grid"]
    gpuduel.assert_agrees("matmul", a, b, outputs={"product": mine})
    gpuduel.compare("reduce", sizes=["2^10", "2^20"]).to_pandas()

Options are those of the `gpuduel` command, with `_` for `-`. In a notebook, `%load_ext gpuduel` adds %%cuda.
"""

from typing import TYPE_CHECKING

from . import _native
from ._calls import Mismatch, Verdict, assert_agrees, check, compare, make_input, run
from ._catalogue import algorithms, devices
from ._duel import Duel, duel
from ._native import DeviceError, InputError, Unsupported
from ._results import Results, load

if TYPE_CHECKING:
    from IPython.core.interactiveshell import InteractiveShell

__version__ = _native.version

__all__ = [
    "DeviceError",
    "Duel",
    "InputError",
    "Mismatch",
    "Results",
    "Unsupported",
    "Verdict",
    "algorithms",
    "assert_agrees",
    "check",
    "compare",
    "devices",
    "duel",
    "load",
    "make_input",
    "run",
]


def load_ipython_extension(shell: "InteractiveShell") -> None:
    """What `%load_ext gpuduel` calls."""
    from ._magic import cuda

    shell.register_magic_function(cuda, "cell")
