"""Beam search (Zhang and Clark 2011, Figure 1), for decoding and for finding violations."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from zpar_py.arrays import Ints, lengths
from zpar_py.reference.features import Dropout, Extractor
from zpar_py.reference.weights import Table
from zpar_py.settings import Learning, Search
from zpar_py.systems.base import State, System
from zpar_py.systems.layout import NONE


@dataclass(slots=True)
class Item:
    """A state, with the score and the actions that led to it."""

    state: State
    score: int = 0
    parent: Item | None = None
    action: int = NONE
    is_gold: bool = True

    def history(self) -> list[Item]:
        """The items from the first action's up to this one."""
        items, item = [], self
        while item.parent is not None:
            items.append(item)
            item = item.parent
        return items[::-1]


class Beam:
    """Searches with one system and one table. `unit` is one perceptron step in that table."""

    def __init__(
        self, system: System, extractor: Extractor, table: Table, search: Search, unit: int
    ) -> None:
        self.system = system
        self.extractor = extractor
        self.table = table
        self.search = search
        self.margin = search.margin * unit
        self.move_of = np.array(system.layout.move_of())
        self.merged_fields = extractor.plan.fields

    def analyses(self, columns: Ints) -> list[Item]:
        """The finished items that the beam holds once the best is finished, best first."""
        agenda = [self.begin(columns)]
        while not self.system.finished(agenda[0].state):
            agenda = self.advance(agenda, self.score(agenda, columns, Dropout()), NONE)
        return [item for item in agenda if self.system.finished(item.state)]

    def violation(
        self, columns: Ints, oracle: list[int], learning: Learning, dropout: Dropout
    ) -> tuple[Item, Item] | None:
        """A gold prefix and a wrong one that scores as much, or None if search ends on gold."""
        gold = self.begin(columns)
        agenda, worst = [gold], None
        for step in count():
            if step >= len(oracle) and self.system.finished(agenda[0].state):
                break
            legal = self.legal(gold.state)
            action = oracle[step] if step < len(oracle) else legal[0]  # IDLE pads a short gold
            if action not in legal:
                raise RuntimeError("the oracle chose an illegal action")
            scores = self.score([*agenda, gold], columns, dropout)
            scores[:, action] -= learning.penalty
            gold = self.extend(gold, action, gold.score + scores[-1, action], action)
            agenda = self.advance(agenda, scores, action)

            best = agenda[0]
            if learning.update == "early":
                worst = (gold, best)
                if not any(item.is_gold for item in agenda):
                    break
            elif not best.is_gold and (
                worst is None or best.score - gold.score >= worst[1].score - worst[0].score
            ):
                worst = (gold, best)
        return None if agenda[0].is_gold else worst

    def begin(self, columns: Ints) -> Item:
        self.system.begin(columns)
        state = [NONE] * self.system.layout.n_fields
        self.system.start(state)
        return Item(state)

    def legal(self, state: State) -> list[int]:
        self.system.allowed = []
        self.system.legal(state)
        return self.system.allowed

    def score(self, items: list[Item], columns: Ints, dropout: Dropout) -> Ints:
        """The score of every action after every item: its own weights plus those of its move."""
        features = self.extractor.extract(np.array([item.state for item in items]), columns)
        scores = self.table.sum_rows(features.select(dropout.keeps(features.keys)), len(items))
        n_moves = len(self.system.layout.moves)
        scores[:, n_moves:] += scores[:, self.move_of[n_moves:]]
        return scores

    def advance(self, agenda: list[Item], scores: Ints, gold_action: int) -> list[Item]:
        """Expand every item by every legal action, and keep the best."""
        legal = [self.legal(item.state) for item in agenda]
        parents = np.repeat(np.arange(len(agenda)), lengths(legal))
        actions = np.fromiter(chain.from_iterable(legal), np.int64)
        if not len(actions):
            raise RuntimeError("no item of the beam has a legal action")
        totals = np.array([item.score for item in agenda])[parents] + scores[parents, actions]

        # The one total order on candidates: score, then the parent's rank, then the action.
        chosen = np.lexsort((actions, parents, -totals))[: self.search.beam_size]
        if self.margin:
            chosen = chosen[totals[chosen] >= totals.max() - self.margin]
        items = [
            self.extend(agenda[parents[i]], actions[i], totals[i], gold_action) for i in chosen
        ]
        return self.merge(items) if self.search.merge else items

    def extend(self, parent: Item, action: int, score: int, gold_action: int) -> Item:
        state = parent.state.copy()
        self.system.apply(state, int(action))
        return Item(
            state, int(score), parent, int(action), parent.is_gold and action == gold_action
        )

    def merge(self, items: list[Item]) -> list[Item]:
        first: dict[tuple[int, ...], Item] = {}
        for item in items:
            first.setdefault(tuple(item.state[field] for field in self.merged_fields), item)
        return list(first.values())
