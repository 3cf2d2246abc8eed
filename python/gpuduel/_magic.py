"""%%cuda: a notebook's cell as a CUDA program."""

import argparse
import os
import shlex
import signal
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

from IPython.core.error import UsageError

from ._catalogue import devices
from ._native import find_nvcc
from ._program import PROGRAM, StrPath


def parse(words: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    parser.add_argument("--on", choices=["cuda", "cuda-sim"])
    for flag in ("--profile", "--no-check"):
        parser.add_argument(flag, dest="for_simulator", action="append_const", const=flag, default=[])
    parser.add_argument("-D", dest="macros", action="append", default=[])
    parser.add_argument("-I", dest="folders", action="append", default=["."])
    parser.add_argument("--no-raise-error", action="store_true")
    try:
        options, unknown = parser.parse_known_args(words)
    except argparse.ArgumentError as error:
        raise UsageError(f"%%cuda: {error}") from None
    if unknown:
        raise UsageError(f"%%cuda has no option {unknown[0]}; the program's own arguments go after --")
    if options.on == "cuda" and options.for_simulator:
        raise UsageError(f"{options.for_simulator[0]} is for the simulator, so it does not go with --on cuda")
    return options


def why_no_gpu() -> str | None:
    if find_nvcc() is None:
        return "there is no nvcc on the PATH"
    record = next(each for each in devices() if each["name"] == "cuda")
    return None if record["available"] else str(record["problem"])


def succeeds(words: list[StrPath], folder: str) -> bool:
    """Shows a program's output in the cell as it comes. An interrupt ends the program and its children."""
    with subprocess.Popen(
        words,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            for line in process.stdout or ():
                print(line.replace(folder + "/", ""), end="", flush=True)
            return process.wait() == 0
        except BaseException:
            os.killpg(process.pid, signal.SIGKILL)
            raise


def cuda(line: str, cell: str) -> None:
    """Compiles the cell as a whole CUDA program, and runs it.

    %%cuda [--on cuda|cuda-sim] [--profile] [--no-check] [-D NAME] [-I DIR] [--no-raise-error] [-- ARGS...]

    --on              Default: the GPU if there is one, and an nvcc; else the simulator, which finds faults
    --profile         On the simulator, count each kernel's memory traffic and active lanes
    --no-check        On the simulator, look for no faults
    --no-raise-error  Go on with the notebook after a fault or a failure
    """
    words = shlex.split(line)
    mark = words.index("--") if "--" in words else len(words)
    options, arguments = parse(words[:mark]), words[mark + 1 :]
    wants_gpu = options.on != "cuda-sim" and not options.for_simulator
    problem = why_no_gpu() if wants_gpu else None
    if problem and options.on == "cuda":
        raise UsageError(f"--on cuda: {problem}")
    if problem:
        print(f"gpuduel: this runs on the simulator: {problem}")
    flags = [f"-D{macro}" for macro in options.macros] + [f"-I{folder}" for folder in options.folders]

    with TemporaryDirectory() as folder:
        source, program = Path(folder, "cell.cu"), Path(folder, "cell")
        source.write_text("\n" + cell, encoding="utf-8")  # The cell's first line is %%cuda.
        commands: list[list[StrPath]] = [
            [PROGRAM, "sim", source, *flags, *options.for_simulator, "--", *arguments]
        ]
        if wants_gpu and not problem:
            # The arithmetic is the simulator's, so that a cell prints the same on both.
            nvcc = [str(find_nvcc()), "-arch=native", "-std=c++20", "-O2", "-ftz=true", "-fmad=false"]
            commands = [[*nvcc, *flags, source, "-o", program], [program, *arguments]]
        if not all(succeeds(command, folder) for command in commands) and not options.no_raise_error:
            raise UsageError("the cell's program did not compile, failed, or has a fault")
