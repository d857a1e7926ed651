"""Notes on saved weights that do not fit a model."""

from __future__ import annotations

import re
from collections.abc import Mapping

from .arguments import saying
from .failure import Failure


def _keys_that_are(kind: str, failure: Failure) -> set[str]:
    """The "Missing" or the "Unexpected" keys, as the error lists them."""
    line = re.search(f"{kind} key.*", failure.message)
    return set(re.findall('"(.*?)"', line[0])) if line else set()


def other_keys(failure: Failure) -> str:
    missing, unexpected = _keys_that_are("Missing", failure), _keys_that_are("Unexpected", failure)
    entries = failure.locals_of("Stateful.load_state_dict")[0]["state_dict"]
    code = failure.code(entries, "checkpoint")
    for key, value in entries.items():
        if isinstance(value, Mapping) and missing and missing <= set(value):
            return f"The weights are one entry of this checkpoint. Pass `{code}[{key!r}]`."
    prefix = min(unexpected, default="").partition(".")[0] + "."
    if missing and {prefix + key for key in missing} == unexpected:
        return (
            f"These were saved from a model that was wrapped in another, so each key starts with "
            f"{prefix!r}. Pass `{{k.removeprefix({prefix!r}): v for k, v in {code}.items()}}`."
        )
    return (
        "A key is the path of a parameter in the model, so the model must be built as the saved "
        "one was, with the same names. Missing keys are the model's, and unexpected ones the "
        "file's. `strict=False` would leave the missing ones untrained."
    )


RULES = [
    (r"\t(Missing|Unexpected) key\(s\) in state_dict", other_keys),
    (
        "\tsize mismatch for",
        saying(
            "A state dict has only the numbers, and not the layers' sizes. Make the model with the "
            "arguments that the saved one had."
        ),
    ),
]
