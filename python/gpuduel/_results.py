"""Results of comparisons. Every format is made by `gpuduel report`."""

import html
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any

from . import _native
from ._program import StrPath, file_word, option_words, output_of

if TYPE_CHECKING:
    import pandas


class Results:
    """What a comparison found. It prints as the command's tables, and in a notebook as its page."""

    def __init__(self, json_text: str) -> None:
        self._json_text = json_text

    @property
    def ok(self) -> bool:
        """Whether something was compared, and no variant was wrong or failed."""
        return self._summary[1]

    def to_dict(self) -> dict[str, Any]:
        """The contents of the result file."""
        return dict(json.loads(self._json_text))

    def to_pandas(self) -> "pandas.DataFrame":
        """A row for each result: its algorithm, variant, status and times, and a column for each option."""
        import pandas

        text = io.StringIO(self._report(".csv"))
        table = pandas.read_csv(text, keep_default_na=False, na_values=[""])
        return table.drop(columns="file")

    def save(self, path: StrPath, /, **options: object) -> None:
        """Writes .json, .html, .md, .csv, .svg or .tex. `options` are those of `gpuduel report`."""
        with self._as_file() as file:
            output_of("report", file, "-o", file_word(path), *option_words(options))

    def figure(self, kind: str | None = None, /, **options: object) -> "Figure":
        """Draws "speed-up", "times", "variants", "scaling" or "roofline", with the options of `save`."""
        return Figure(self._report(".svg", figure=kind, **options))

    def __repr__(self) -> str:
        return self._summary[0]

    def _repr_html_(self) -> str:
        # In a frame, the page's style leaves the notebook's alone.
        style = "width: 100%; height: 40em; border: 0; resize: vertical"
        page = html.escape(self._report(".html"))
        return f'<iframe title="gpuduel results" style="{style}" srcdoc="{page}"></iframe>'

    @cached_property
    def _summary(self) -> tuple[str, bool]:
        with self._as_file() as file:
            return _native.summarise(str(file))

    def _report(self, ending: str, **options: object) -> str:
        with TemporaryDirectory() as folder:
            report = Path(folder, "report" + ending)
            self.save(report, **options)
            return report.read_text(encoding="utf-8")

    @contextmanager
    def _as_file(self) -> Iterator[Path]:
        with TemporaryDirectory() as folder:
            file = Path(folder, "results.json")
            file.write_text(self._json_text, encoding="utf-8")
            yield file


class Figure(str):
    """The text of an SVG file, which a notebook draws."""

    def _repr_svg_(self) -> str:
        return str(self)


def load(path: StrPath, /, *shards: StrPath) -> Results:
    """Reads a result file, or merges the shards of one run."""
    with TemporaryDirectory() as folder:
        merged = Path(folder, "merged.json")
        output_of("report", *map(file_word, (path, *shards)), "-o", merged)
        return Results(merged.read_text(encoding="utf-8"))
