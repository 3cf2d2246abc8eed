"""Times `gpuduel lab grade` on a made-up Canvas and a made-up Moodle download, and checks every grade.

Usage: grading.py GPUDUEL [STUDENTS]

The students take the heat lab, and are dealt in turn to the two downloads. They repeat the 25 kinds of CLASS,
so 50 students show each kind in each download. The default is 100.
"""

import csv
import io
import resource
import subprocess
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

Files = dict[str, bytes]

KERNEL, SHADER = "heat.cu", "step.frag"
GRADED, ATTENTION = "graded", "needs attention"


def zipped(files: Files) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def edited(files: Files, name: str, old: bytes, new: bytes) -> Files:
    assert old in files[name]
    return files | {name: files[name].replace(old, new)}


def renamed(kernel: str, shader: str) -> Callable[[Files], Files]:
    return lambda files: {kernel: files[KERNEL], shader: files[SHADER]}


def wrong(files: Files) -> Files:
    return edited(edited(files, SHADER, b"size - 1", b"size - 2"), KERNEL, b"size - 1", b"size - 2")


def hanging(files: Files) -> Files:
    return edited(files, KERNEL, b"--left", b"left += 0")


def misspelt(files: Files) -> Files:
    return edited(edited(files, SHADER, b"float here", b"flaot here"), KERNEL, b"int left", b"imt left")


def with_header(files: Files, included: str, handed_in: str | None) -> Files:
    """Moves the kernel file's first function into a header."""
    function, mark, rest = files[KERNEL].partition(b"// One time step")
    split = files | {KERNEL: f'#include "{included}"\n'.encode() + mark + rest}
    return split | ({handed_in: function} if handed_in else {})


def in_zip(files: Files, folder: str) -> Files:
    return {"lab 2.zip": zipped({folder + name: data for name, data in files.items()})}


def zipped_on_a_mac(files: Files) -> Files:
    forks = {f"__MACOSX/heat/._{name}": b"\0\5\26\7" for name in files}
    lab = {"heat/lab/lab.json": b"{}", f"heat/lab/starter/{KERNEL}": b"// To do.\n"}
    return in_zip({f"heat/{name}": data for name, data in files.items()} | lab | forks, "")


def saved_by_notepad(files: Files) -> Files:
    return {
        f"{name}.txt": data.decode().replace("\n", "\r\n").encode("utf-16") for name, data in files.items()
    }


class Kind(NamedTuple):
    name: str
    score: int
    status: str
    # From the solution's files to what is handed in.
    hand_in: Callable[[Files], Files]


RIGHT = Kind("right", 6, GRADED, dict)
WRONG = Kind("wrong", 0, GRADED, wrong)
HANGS = Kind("hangs", 3, GRADED, hanging)
CLASS = [
    RIGHT,
    Kind("resubmitted", 6, GRADED, renamed("heat-2.cu", "step-1.frag")),
    Kind("no shader", 3, ATTENTION, lambda files: {KERNEL: files[KERNEL]}),
    Kind("zipped", 6, GRADED, zipped_on_a_mac),
    WRONG,
    Kind("own header", 6, GRADED, lambda files: with_header(files, "edges.cuh", "edges-1.cuh")),
    Kind(
        "two versions", 3, ATTENTION, lambda files: renamed("heat-1.cu", SHADER)(files) | {"heat-2.cu": b"//"}
    ),
    Kind("copies", 6, GRADED, renamed("Heat (1).cu", "step.frag.txt")),
    Kind("misspelt", 0, GRADED, misspelt),
    Kind("only a report", 0, ATTENTION, lambda _: {"report.pdf": b"%PDF-1.7"}),
    Kind("notepad", 6, GRADED, saved_by_notepad),
    Kind("no header", 3, ATTENTION, lambda files: with_header(files, "edges.cuh", None)),
    Kind(
        "zipped header", 6, GRADED, lambda files: in_zip(with_header(files, "a/edges.h", "a/edges.h"), "src/")
    ),
    Kind("cut zip", 0, ATTENTION, lambda files: {"heat.zip": zipped(files)[:-40]}),
    Kind("other names", 6, ATTENTION, renamed("kernel.cu", "shader.frag")),
    Kind("zip in zip", 6, GRADED, lambda files: in_zip(in_zip(files, "heat\\"), "")),
    Kind("zipped wrong", 0, GRADED, lambda files: in_zip(wrong(files), "")),
    Kind("with a draft", 6, ATTENTION, lambda files: files | {"heat_old.cu": wrong(files)[KERNEL]}),
    *[RIGHT] * 3,
    *[WRONG] * 2,
    *[HANGS] * 2,
]


class Student(NamedTuple):
    number: int
    kind: Kind

    @property
    def id(self) -> str:
        return str(4000 + self.number)

    @property
    def is_late(self) -> bool:
        return self.number % 3 == 0


def canvas_name(student: Student, file: str) -> str:
    late = "_LATE" if student.is_late else ""
    return f"madeup{student.kind.name.replace(' ', '')}{late}_{student.id}_{90000 + student.number}_{file}"


def moodle_name(student: Student, file: str) -> str:
    return f"Made-up élève, {student.kind.name}_{student.id}_assignsubmission_file/{file}"


SYSTEMS = {"Canvas": canvas_name, "Moodle": moodle_name}


def download(system: str, students: list[Student], solution: Path) -> bytes:
    entries: Files = {}
    for student in students:
        # No two students' files are the same, so no cache helps.
        mark = f"const int student = {student.number};\n".encode()
        files = {name: (solution / name).read_bytes() + mark for name in (KERNEL, SHADER)}
        entries |= {
            SYSTEMS[system](student, name): data for name, data in student.kind.hand_in(files).items()
        }
    return zipped(entries)


def mistakes(system: str, students: list[Student], table: Path) -> list[str]:
    with table.open(newline="", encoding="utf-8") as lines:
        rows = list(csv.DictReader(lines))
    given = {row["student_id"]: (row["score"], row["status"], bool(row["late"])) for row in rows}
    found = [] if len(rows) == len(students) else [f"{len(rows)} rows for {len(students)} students"]
    for student in students:
        due = (str(student.kind.score), student.kind.status, student.is_late and system == "Canvas")
        if given.get(student.id) != due:
            found.append(f"{student.id}, {student.kind.name}: got {given.get(student.id)}, and not {due}")
    return found


def processor_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main(program: str, count: int) -> int:
    everyone = [Student(number, CLASS[number % len(CLASS)]) for number in range(count)]
    found = []
    with tempfile.TemporaryDirectory() as scratch:
        solution = Path(scratch) / "solution"
        subprocess.run(
            [program, "lab", "start", "heat", solution, "--solution"], check=True, capture_output=True
        )
        start, processor_start = time.monotonic(), processor_seconds()
        for turn, system in enumerate(SYSTEMS):
            students = everyone[turn :: len(SYSTEMS)]
            submissions, out = Path(scratch) / f"{system}.zip", Path(scratch) / system
            submissions.write_bytes(download(system, students, solution))
            command = [
                program,
                "lab",
                "grade",
                "heat",
                str(submissions),
                "-o",
                str(out),
                "--on",
                "gl,cuda-sim",
            ]
            subprocess.run(command, check=True)
            found += [f"{system}: {mistake}" for mistake in mistakes(system, students, out / "grades.csv")]
        wall, processor = time.monotonic() - start, processor_seconds() - processor_start

    print(f"{count} students: {wall:.0f} s by the wall clock, {processor:.0f} s of processor time")
    print("\n".join(found) or "Every grade and status is right.")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1], int(sys.argv[2]) if len(sys.argv) > 2 else 100))
