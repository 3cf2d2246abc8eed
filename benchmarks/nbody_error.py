"""Prints how much of its bound the largest error of each nbody variant uses, as Markdown.

Usage: nbody_error.py GPUDUEL BODIES VARIANT...

It needs NumPy. A share above 1 would be a wrong result, and makes the exit code 1.
"""

import subprocess
import sys
import tempfile
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

TERMS = (4, 8, 12, 16)


def inputs(count: int) -> list[tuple[Floats, Floats]]:
    """Even and ever more crowded places, each with ones, with both signs, and with one mass in a corner."""
    random = np.random.default_rng(1)
    even = random.random((count, 2))
    crowded = even * 2.0 ** -random.integers(0, 16, (count, 1))
    one_mass = np.zeros(count)
    one_mass[0] = 1
    pairs = []
    for places in (even, crowded):
        # Multiples of 2^-23 that span 0 to 1 are placed without rounding.
        exact = np.round(places * 2**23) / 2**23
        exact[:2] = [[0, 0], [1, 1]]
        signs = random.choice([-1.0, 1.0], count)
        pairs += [(exact, masses) for masses in (np.ones(count), signs, one_mass)]
    return pairs


def direct_sum(places: Floats, masses: Floats) -> tuple[Floats, Floats]:
    """Each body's field, and the sum of the lengths of its terms."""
    field, lengths = np.zeros_like(places), np.zeros(len(places))
    for source in np.flatnonzero(masses):
        steps = places[source] - places
        squared = np.einsum("ij,ij->i", steps, steps)
        squared[squared == 0] = np.inf
        field += masses[source] * steps / squared[:, None]
        lengths += abs(masses[source]) / np.sqrt(squared)
    return field, lengths


def field_from(program: str, variant: str, terms: int, places: Floats, masses: Floats) -> Floats:
    with tempfile.TemporaryDirectory() as folder:
        np.save(Path(folder, "places.npy"), places)
        np.save(Path(folder, "masses.npy"), masses)
        words = (
            f"run nbody places.npy --masses masses.npy --terms {terms} --on {variant} -o field.npy".split()
        )
        subprocess.run([Path(program).resolve(), *words], cwd=folder, check=True, capture_output=True)
        field: Floats = np.load(Path(folder, "field.npy"))
    return field


def main(program: str, count: int, variants: list[str]) -> int:
    cases = [(places, masses, *direct_sum(places, masses)) for places, masses in inputs(count)]
    print("| `--terms` | Bound | " + " | ".join(f"`{variant}`" for variant in variants) + " |")
    print("|--:|--:|" + "--:|" * len(variants))
    is_wrong = False
    for terms in TERMS:
        bound = 2.0**-terms + 2.0**-15
        shares = []
        for variant in variants:
            largest = []
            for places, masses, field, lengths in cases:
                errors = np.hypot(*(field_from(program, variant, terms, places, masses) - field).T)
                largest.append(np.max(errors / np.maximum(lengths, np.finfo(float).tiny)))
            shares.append(np.max(largest) / bound)
        is_wrong |= not all(share <= 1 for share in shares)
        print(f"| {terms} | {bound:.2g} | " + " | ".join(f"{share:.3f}" for share in shares) + " |")
    return int(is_wrong)


if __name__ == "__main__":
    if len(sys.argv) < 4:
        print(__doc__, file=sys.stderr)
        sys.exit(2)
    try:
        sys.exit(main(sys.argv[1], int(sys.argv[2]), sys.argv[3:]))
    except subprocess.CalledProcessError as error:
        print(error.stderr.decode(), end="", file=sys.stderr)
        sys.exit(2)
