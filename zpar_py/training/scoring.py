"""Which stages get a scorer or an objective from `zpar_py.neural`. Needs no PyTorch."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from zpar_py.engine.settings import OBJECTIVES, SCORERS, check_choice
from zpar_py.errors import InputError
from zpar_py.files import StrPath
from zpar_py.model.model import Model

if TYPE_CHECKING:
    from zpar_py.training.neural.embeddings import Vectors


class Scoring(NamedTuple):
    scorer: str  # one of SCORERS, or "bidirectional"
    objective: str
    error_states: bool
    vectors: Vectors | None


def has_sparse_weights(scoring: Scoring | None) -> bool:
    """The averaged perceptron trains those first, whatever the objective."""
    return scoring is None or scoring.scorer in ("sparse", "combined")


def choose_scoring(
    stages: Sequence[str],
    init: Model | None,
    scorer: str | None,
    objective: str | None,
    error_states: bool,
    embeddings: StrPath | None,
) -> dict[str, Scoring]:
    """By the name of a stage; one that is left out has the averaged perceptron."""
    earlier = init._stages[-1].training if init else {}
    had = earlier.get("scorer", "sparse")
    scorer = scorer or had
    check_choice("scorer", scorer, SCORERS)
    if init and (embeddings or (scorer != had and (had, scorer) != ("sparse", "combined"))):
        raise InputError(f"a fine-tuned model keeps its embeddings, and its scorer is {had}")
    if scorer == "sparse" and (objective == "local" or error_states or embeddings):
        raise InputError("local training, error states and embeddings need a neural scorer")
    objective = objective or earlier.get("objective")
    objective = objective or ("perceptron" if scorer == "sparse" else "local")
    check_choice("objective", objective, OBJECTIVES)
    if (scorer, objective) == ("sparse", "perceptron"):
        return {}

    from zpar_py.training.neural.embeddings import read_vectors  # fails now if PyTorch is missing

    vectors = None if embeddings is None else read_vectors(embeddings)
    error_states |= earlier.get("error_states", False)
    chosen = {stages[-1]: Scoring(scorer, objective, error_states, vectors)}
    if "supertag" in stages and scorer != "sparse":
        chosen["supertag"] = Scoring("bidirectional", "local", False, vectors)
    return chosen
