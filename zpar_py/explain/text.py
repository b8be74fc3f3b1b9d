"""Explanations for a terminal, and as JSON."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Iterable, Iterator

from zpar_py.explain.trace import Gold, Step, Trace


def render(explanations: Iterable[Trace], n_features: int) -> Iterator[str]:
    verdicts: Counter[str] = Counter()
    for explanation in explanations:
        lines = [" ".join(explanation.sentence.words)]
        for number, step in enumerate(explanation.steps, 1):
            place = f"[{' '.join(step.stack)}] [{' '.join(step.buffer)}]"
            lines.append(f"{number:4} {step.action:24}{step.score:+10.2f}   {place}")
            lines += [f"{weight:+39.2f}     {name}" for name, weight in heaviest(step, n_features)]
        lines.append(f"{'score':29}{explanation.score:+10.2f}")
        if explanation.gold:
            verdicts[explanation.gold.verdict] += 1
            lines.append(outcome(explanation.gold))
        yield "\n".join(lines) + "\n\n"
    if verdicts:
        yield summary(verdicts) + "\n"


def as_json(explanations: Iterable[Trace], n_features: int) -> Iterator[str]:
    for found in explanations:
        steps = [step._asdict() | {"features": heaviest(step, n_features)} for step in found.steps]
        gold = found.gold and found.gold._asdict()
        record = {"words": found.sentence.words, "score": found.score, "steps": steps, "gold": gold}
        yield json.dumps(record, ensure_ascii=False) + "\n"


def heaviest(step: Step, n_features: int) -> list[tuple[str, float]]:
    """The first features, and the rest as one, so that they still sum to the step's score."""
    shown, rest = step.features[:n_features], step.features[n_features:]
    if rest:
        shown.append((f"({len(rest)} more)", sum(weight for _, weight in rest)))
    return shown


def outcome(gold: Gold) -> str:
    if gold.score is None:
        return "gold: unreachable, as it needs a label or an action that this model does not allow"
    fate = "stayed in the beam"
    if gold.left_beam_at:
        fate = f"left the beam at step {gold.left_beam_at}, with {gold.action}"
    return f"gold: {gold.verdict}; it scores {gold.score:+.2f} and {fate}"


def summary(verdicts: Counter[str]) -> str:
    kinds = ("correct", "search error", "model error", "unreachable")
    return "sentences: " + ", ".join(f"{kind} {verdicts[kind]}" for kind in kinds)
