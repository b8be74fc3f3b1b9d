"""Trains or reuses the models, measures them beside their peers, and prints the tables."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterable
from pathlib import Path

import accuracy
import report
import scaling
from recipes import Store
from report import Row


def _speed(store: Store, options: Namespace) -> Iterable[Row]:
    import plot  # these two need the `bench` extra
    import speed

    races = speed.races(store, options.zpar)
    plot.draw(races, (report.DOCS if options.publish else store.folder) / "speed.png")
    return speed.rows(races)


TABLES: dict[str, Callable[[Store, Namespace], Iterable[Row]]] = {
    "accuracy": lambda store, _: accuracy.single_tasks(store),
    "pipelines": lambda store, _: accuracy.pipelines(store),
    "speed": _speed,
    "decoding": lambda store, _: scaling.decoding(store),
    "training": lambda store, _: scaling.training(store),
    "footprint": lambda store, _: scaling.footprint(store),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("data", metavar="DATA", type=Path, help="the folder of corpora")
    add("tables", metavar="TABLE", nargs="*", help=f"of {', '.join(TABLES)} (default: all)")
    add("--models", type=Path, default=Path(__file__).with_name("models"), help="their folder")
    add("--publish", action="store_true", help="write the tables and the plot into the docs")
    add(
        "--zpar",
        nargs=3,
        action="append",
        default=[],
        metavar=("TASK", "PROGRAM", "MODEL"),
        help="also time ZPar's decoder for segment, segtag, tag or parse; may be repeated",
    )
    options = parser.parse_args()
    tasks = {task for task, _, _ in options.zpar} - {"segment", "segtag", "tag", "parse"}
    if unknown := set(options.tables) - set(TABLES) | tasks:
        parser.error(f"unknown table or task: {', '.join(sorted(unknown))}")
    if not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")

    options.models.mkdir(parents=True, exist_ok=True)
    for name in options.tables or TABLES:
        text = report.table(TABLES[name](Store(options.data, options.models), options))
        print(f"## {name}\n\n{text}", flush=True)
        if options.publish:
            report.publish(name, text)


if __name__ == "__main__":
    main()
