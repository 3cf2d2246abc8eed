"""The duels that have no faulty kernel, compiled by nvcc and run on the GPU."""

import json
import shutil
import subprocess
import unittest

import duel_test
import mistakes_test
from command import PROGRAM


def setUpModule() -> None:
    listed = subprocess.run([PROGRAM, "devices", "--json"], capture_output=True, text=True, check=False)
    cuda = next(backend for backend in json.loads(listed.stdout)["backends"] if backend["name"] == "cuda")
    if not cuda["available"] or shutil.which("nvcc") is None:
        raise unittest.SkipTest("it needs a CUDA device and nvcc")


class Mistakes(mistakes_test.Mistakes):
    backend = "cuda"


class Passes(duel_test.Passes):
    backend = "cuda"
