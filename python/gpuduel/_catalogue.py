"""What gpuduel has, and what can run here."""

import json
from typing import Any

from ._program import option_words, output_of


def algorithms() -> dict[str, dict[str, Any]]:
    """Each algorithm's summary, equality, inputs, outputs, options, defaults, patterns and variants."""
    return {each["name"]: each for each in json.loads(output_of("list", "--json"))["algorithms"]}


def devices(device: int | str | None = None) -> list[dict[str, Any]]:
    """A record for each backend, as in `gpuduel devices --json`: its device, or why it has none.

    `device` is a GPU's number, or a part of its name.
    """
    return list(json.loads(output_of("devices", "--json", *option_words({"device": device})))["backends"])
