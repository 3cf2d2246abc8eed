"""Other libraries' arrays as the native module takes them, and back."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._native import InputError

# An array, or a sparse matrix's columns, starts, indices and values.
Value: TypeAlias = NDArray[Any] | tuple[int, NDArray[Any], NDArray[Any], NDArray[Any]]


def on_host(value: Any) -> Any:
    if hasattr(type(value), "detach"):  # PyTorch
        tensor = value.detach().cpu()
        is_narrow = tensor.is_floating_point() and tensor.element_size() < 4  # NumPy has no bfloat16.
        return tensor.float() if is_narrow else tensor
    if hasattr(value, "copy_to_host"):  # Numba
        return value.copy_to_host()
    if type(value).__module__.startswith("cupy"):
        return value.get()
    return value


def dense(name: str, value: Any) -> NDArray[Any]:
    """Row by row, in 32 or 64 bits. An array that is so already is not copied."""
    if np.ma.is_masked(value):
        raise InputError(f"{name} has masked values; fill them or leave them out")
    try:
        array = np.asarray(on_host(value))
    except (TypeError, ValueError) as error:
        raise InputError(f"{name}: {error}") from None
    kind, size = array.dtype.kind, array.dtype.itemsize
    if kind not in "biuf" or size > 8:
        raise InputError(f"{name} must hold real numbers of up to 64 bits, not {array.dtype}")
    if size < 4:
        kind, size = "f" if kind == "f" else "i", 4
    return np.require(array, np.dtype(f"={kind}{size}"), ["C", "A"])


def to_native(name: str, value: Any) -> Value:
    value = on_host(value)
    if not hasattr(type(value), "tocsr"):
        return dense(name, value)
    if value.ndim != 2:
        raise InputError(f"{name} must have rows and columns")
    matrix = value.tocsr()
    if not matrix.has_canonical_format:
        matrix = matrix.copy()
        matrix.sum_duplicates()
    starts, indices, values = matrix.indptr, matrix.indices[: matrix.nnz], matrix.data[: matrix.nnz]
    return matrix.shape[1], dense(name, starts), dense(name, indices), dense(name, values)


def from_native(value: Value, inputs: dict[str, Value]) -> Any:
    if isinstance(value, tuple):
        from scipy.sparse import csr_array

        columns, starts, indices, values = value
        return csr_array((values, indices, starts), shape=(len(starts) - 1, columns))
    if value.ndim == 0:
        return value[()]
    # A reference with nothing to do may hand back its input.
    is_shared = any(
        np.may_share_memory(value, each) for each in inputs.values() if not isinstance(each, tuple)
    )
    return value.copy() if is_shared else value
