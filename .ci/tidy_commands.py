"""Turns the build's compile commands into ones that clang understands, and prints the files to lint.

Usage: tidy_commands.py BUILD FOR_CLANG.json PRECOMPILED_HEADER FILE...

A .cu file is linted as the simulator compiles it, which needs no CUDA Toolkit. Only the files that exist for
the real GPU alone are linted as CUDA, and they are left out, with a note, where there is no nvcc.
"""

import json
import re
import shlex
import sys
from functools import cache
from pathlib import Path
from typing import TypedDict


class Command(TypedDict):
    directory: str
    file: str
    command: str


def preprocessor_flags(words: list[str]) -> list[str]:
    """Only these change what the code means; the rest may be unknown to clang."""
    flags = []
    for word, following in zip(words, [*words[1:], ""], strict=True):
        if word == "-isystem":
            flags += [word, following]
        elif "/rewritten/" not in word and word.startswith(
            ("-I", "-D", "-isystem=", "-iquote", "-includecuda_runtime.h")
        ):
            flags.append(word.replace("-isystem=", "-isystem"))
    return flags


def is_nvcc(entry: Command) -> bool:
    return "/nvcc " in entry["command"]


def is_group(path: str) -> bool:
    """A generated file that includes a folder's C++ files, or the variants of several algorithms."""
    return Path(path).parent.name.endswith(("Unity", "_variants"))


@cache
def members_of(group: str) -> set[Path]:
    return {Path(name).resolve() for name in re.findall(r'"(.+\.(?:cpp|cu))"', Path(group).read_text())}


def compiles(entry: Command, file: Path) -> bool:
    if is_group(entry["file"]):
        return file in members_of(entry["file"])
    # The simulator compiles a rewritten copy. In an example, that copy's path lacks the example's folder.
    is_copy = entry["file"].endswith(f"/{file.relative_to(Path.cwd())}.cpp") or (
        entry["file"].endswith(f"/{file.name}.cpp")
        and f"-iquote{file.parent}" in shlex.split(entry["command"])
    )
    return is_copy or entry["file"] == str(file)


def for_clang(file: Path, entry: Command, precompiled: Path) -> Command:
    # C++ has no chevrons, so a file with some is linted in its rewritten form.
    has_chevrons = file.suffix == ".cu" and ">>>(" in file.read_text()
    source = entry["file"] if has_chevrons or is_group(entry["file"]) else str(file)
    words = shlex.split(entry["command"])
    language = ["-x", "c++", "-include-pch", str(precompiled)]
    if is_nvcc(entry):
        toolkit = next(Path(word) for word in words if word.endswith("nvcc")).resolve().parent.parent
        language = ["-x", "cuda", "--cuda-host-only", f"--cuda-path={toolkit}", "--cuda-gpu-arch=sm_80"]
        language += ["-nocudalib", "-Wno-unknown-cuda-version", "-isystem", f"{toolkit}/include/cccl"]
    command = ["clang++", *language, "-std=c++20", *preprocessor_flags(words), "-c", source]
    return {"directory": entry["directory"], "file": source, "command": shlex.join(command)}


def main(build: Path, target: Path, precompiled: Path, names: list[str]) -> int:
    # The examples are projects of their own, which the tests build.
    lists = [build / "compile_commands.json", *build.glob("tests/package/*/compile_commands.json")]
    entries: list[Command] = [entry for path in lists for entry in json.loads(path.read_text())]
    commands: list[Command] = []
    for name in names:
        file = Path(name).resolve()
        found = [entry for entry in entries if compiles(entry, file)]
        if found:
            command = for_clang(file, min(found, key=is_nvcc), precompiled)
            if command not in commands:
                commands.append(command)
        elif name.startswith("cuda_backend/") and not any(map(is_nvcc, entries)):
            print(f"not linted without nvcc: {name}", file=sys.stderr)
        else:
            print(f"{name} is not part of the build", file=sys.stderr)
            return 1
    target.write_text(json.dumps(commands))
    print(*(command["file"] for command in commands), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]).resolve(), sys.argv[4:]))
