"""Fuzzes one reader, or the model loader, with atheris. docs/internals.md has the command."""

import json
import logging
import sys
import tempfile
from contextlib import suppress
from itertools import islice
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["zpar_py"]):
    import forged_models
    import toy

    import zpar_py
    from zpar_py.formats import registry
    from zpar_py.formats.io.streams import Lines
    from zpar_py.formats.tables import csv_files, kinds
    from zpar_py.formats.user_rows import Naming
    from zpar_py.formats.writing import Writing
    from zpar_py.model import dictionaries, loading, tables
    from zpar_py.model.files import modelfile

FOLDER = tempfile.TemporaryDirectory()
PATH, OUTPUT = Path(FOLDER.name, "input"), str(Path(FOLDER.name, "output"))
MODELS = [modelfile.read(path) for path in sorted(Path(__file__).parent.glob("models/*.zpar"))]
MODEL = loading.load(Path(__file__).parent / "models/v2-treebank.zpar")
TASK_OF = {"brackets": "constituents", "zpar-tree": "ccg", "auto": "ccg", "pairs": "compress"}
TASK_OF |= {"bio": "entities", "jsonl": "ccg"}
SAMPLES = {
    "wrapped": "the cat\nsees\n\n一只\n猫\n",
    "bmes": "小 B-n\n猫 E-n\n\n小/B 猫/E\n",
    "supertags": "the DT NP/N N\ncat NN N\n\n",
    "csv": 'sep=;\nTitle\nid;Text\n1;"a ""cat""\r\nsees"\n;\n',
    "tsv": 'id\ttext\n1\t"a cat\n2\ta dog"\n',
    "dictionary": "猫看 0\nold cat 3 NN\n鸭 n 2 v 1\nF#,PROPN\na\t2.5\n",
}
ALSO = {"text": "wrapped", "conllu": "conllx", "brackets": "zpar-tree", "csv": "tsv"}


def sample(format):
    if format in SAMPLES:
        return SAMPLES[format].encode()
    zpar_py.write(toy.for_task(TASK_OF.get(format), toy.grammatical(2)), PATH, format)
    return PATH.read_bytes()


def mutated(content, source):
    """The content with a few pieces replaced, so that most of its structure survives."""
    for _ in range(source.ConsumeIntInRange(1, 4)):
        place, size = source.ConsumeIntInRange(0, len(content)), source.ConsumeIntInRange(0, 6)
        content = content[:place] + source.ConsumeBytes(size % 4) + content[place + size // 2 :]
    return content


def reader(format, choice, on_error):
    """The file goes to each writer in turn, to the scorers, and at times through a model."""
    written = registry.WRITABLE[choice % len(registry.WRITABLE)]
    file, run = Lines(str(PATH), "utf-8", on_error, (), "text"), MODEL._run(on_error=on_error)
    if format in kinds.TABLES:
        rows = (tables.annotate_rows(run, rows) for rows in kinds.read_rows(file, format))
        csv_files.write(rows, OUTPUT, Naming(), ",")
    elif choice % 5 == 0 and (read_batches := registry.FORMATS[format].read_batches):
        batches = map(run.annotated, read_batches(file, "cython"))
        Writing(registry.FORMATS["conllu"], OUTPUT, on_error).write_batches(batches)
    elif choice % 5 == 0:
        zpar_py.write(run.pipe(registry.READERS[format](file), 1), OUTPUT, "jsonl")
    sentences = list(zpar_py.read(PATH, format, on_error=on_error))
    zpar_py.write(sentences, OUTPUT, written, on_error=on_error)
    zpar_py.evaluate(sentences, sentences)


def dictionary(choice):
    path = PATH.replace(PATH.with_suffix(".csv")) if choice % 3 == 0 else PATH
    listed = dictionaries.WordList(str(path))
    listed.is_one()
    MODEL.with_dictionary(path)(" ".join(entry.word for entry in islice(listed.entries(), 5)))


def mutated_header(header, source):
    """Its arrays are kept out of the text."""
    arrays = []
    text = json.dumps(header, default=lambda array: arrays.append(array) or {"@": len(arrays) - 1})
    text = mutated(text.encode(), source)
    return dict(json.loads(text, object_hook=lambda o: arrays[o["@"]] if "@" in o else o))


def loader(source):
    header, stages = source.PickValueInList(MODELS)
    stages, stage = list(stages), source.ConsumeIntInRange(0, len(stages) - 1)
    if source.ConsumeBool():
        try:
            header = mutated_header(header, source)
        except (ValueError, TypeError, IndexError):
            return
    else:
        name = source.PickValueInList([n for n, v in stages[stage]._asdict().items() if np.ndim(v)])
        array = getattr(stages[stage], name).copy()
        if len(content := array.reshape(-1).view(np.uint8)):
            place = source.ConsumeIntInRange(0, len(content) - 1)
            content[place] ^= 1 << source.ConsumeIntInRange(0, 7)
        stages[stage] = stages[stage]._replace(**{name: array})
    forged_models.write(PATH, header, stages)
    if source.ConsumeIntInRange(0, 7) == 7:
        PATH.write_bytes(mutated(PATH.read_bytes(), source))
    model = zpar_py.load(PATH)
    list(model.pipe([*toy.grammatical(1), source.ConsumeUnicode(12)], on_error=id))


def one_input(data):
    """For a reader, the first byte makes the choices and the rest is the file."""
    with suppress(zpar_py.ZparError):
        if TARGET == "model":
            return loader(atheris.FuzzedDataProvider(data))
        PATH.write_bytes(data[1:])
        choice, flags = divmod(data[0] if data else 0, 4)
        if TARGET == "dictionary":
            return dictionary(choice)
        reader(ALSO.get(TARGET, TARGET) if flags & 2 else TARGET, choice, id if flags & 1 else None)


if __name__ == "__main__":
    program, TARGET, *options = sys.argv
    logging.disable()
    (seeds := Path(FOLDER.name, "seeds")).mkdir()
    for first in range(0, 0 if TARGET == "model" else 64):
        format = ALSO.get(TARGET, TARGET) if first & 2 else TARGET
        (seeds / str(first)).write_bytes(bytes([first]) + sample(format))
    atheris.Setup([program, *options, str(seeds)], one_input)
    atheris.Fuzz()
