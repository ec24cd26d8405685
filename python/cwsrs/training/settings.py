"""Working out a training run's settings from its preset, its starting model and its options."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from .. import _core
from .._core import Error
from .._io.errors import OptionError
from ..formats import Sentence

_SHAPE = ("window", "dimension", "hidden", "activation")
_CHOICES = {
    "task": ("seg", "joint", "pos"),
    "algorithm": ("psa", "sll", "softmax", "logistic"),
    "activation": ("relu", "sigmoid"),
    "optimizer": ("sgd", "adam"),
}
# Tuning takes smaller and fewer steps than training from nothing, to keep what the model knows.
_TUNING_RATE = 0.3
_TUNING_EPOCHS = 8


def _inherited(
    initial: Mapping[str, Any], given: Mapping[str, Any], corpus: Sequence[Sentence]
) -> dict[str, Any]:
    """What a starting model settles. Its tagger is tuned too if the corpus has tags."""
    earlier = initial["settings"] if isinstance(initial["settings"], dict) else {}
    fixed = {"preset": earlier.get("preset", "fast"), **{name: initial[name] for name in _SHAPE}}
    untagged = initial["task"] == "pos" and any(sentence.tags is None for sentence in corpus)
    task = given.get("task", "seg" if untagged else initial["task"])
    if (task == "joint") != (initial["task"] == "joint"):
        fixed["task"] = initial["task"]
    for name, value in fixed.items():
        if given.get(name, value) != value:
            cause = f"contradicts the starting model, which has {value}"
            raise OptionError(f"{name}={given[name]!r} {cause}", f"--{name} {given[name]} {cause}")
    # Another loss would cost the model its speed.
    gaps = {"algorithm": "logistic"} if earlier.get("algorithm") == "logistic" else {}
    return {**fixed, "task": task} | ({} if "algorithm" in given else gaps)


def resolve(
    options: Mapping[str, Any], initial: Mapping[str, Any] | None, corpus: Sequence[Sentence]
) -> dict[str, Any]:
    """All settings. An option that is `None` is left to the preset."""
    given = {name: value for name, value in options.items() if value is not None}
    for name, choices in _CHOICES.items():
        if given.get(name, choices[0]) not in choices:
            raise Error(f"unknown {name} '{given[name]}'; choose from {', '.join(choices)}")
    if initial:
        given |= _inherited(initial, given, corpus)
    settings: dict[str, Any] = json.loads(
        _core.preset(given.get("preset", "fast"), given.get("task", "seg"))
    )
    for name, value in given.items():
        if name not in settings:
            raise TypeError(f"train() has no setting '{name}'")
        if isinstance(value, int | float) and not 0 <= value < 2**64:
            raise Error(f"{name} cannot be {value}")
    if initial:
        settings["learning_rate"] *= _TUNING_RATE
        settings["epochs"] = _TUNING_EPOCHS
    return settings | given
