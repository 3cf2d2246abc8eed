"""Every link in the manual leads to a file that exists, and to a heading that the file has."""

import re
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def prose(page: Path) -> str:
    return re.sub(r"^```.*?^```", "", page.read_text(encoding="utf-8"), flags=re.MULTILINE | re.DOTALL)


def anchors(page: Path) -> set[str]:
    """As GitHub makes them of headings."""
    headings = re.findall(r"^#+ (.*)", prose(page), flags=re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    return broken


class Links(unittest.TestCase):
    def test_none_is_broken(self) -> None:
        pages = [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/README.md")]
        self.assertIn(ROOT / "docs/lessons/README.md", pages)
        self.assertEqual([(str(page), link) for page in pages for link in broken_links(page)], [])

    def test_the_readme_links_to_every_page(self) -> None:
        readme = prose(ROOT / "README.md")
        pages = [
            page.relative_to(ROOT) for page in [*ROOT.glob("docs/*.md"), *ROOT.glob("docs/algorithms/*.md")]
        ]
        self.assertEqual([page for page in pages if f"]({page}" not in readme], [])

    def test_broken_ones_are_found(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder) / "a.md"
            page.write_text("## What `x` is\n[1](#what-x-is) [2](a.md#what) [3](b.md) [4](a.md)\n")
            self.assertEqual(broken_links(page), ["a.md#what", "b.md"])
