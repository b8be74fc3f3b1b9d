"""Fuzzes the readers and the model loader with atheris. docs/development.md has the command."""

import json
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris
import toy

with atheris.instrument_imports(include=["zpar_py"]):
    import zpar_py
    from zpar_py.formats import registry as formats
    from zpar_py.model import modelfile

FOLDER = tempfile.TemporaryDirectory()
PATH = Path(FOLDER.name, "input")
MODELS = [modelfile.read(path) for path in sorted(Path(__file__).parent.glob("models/*.zpar"))]
TASK_OF = {"brackets": "constituents", "zpar-tree": "ccg", "auto": "ccg", "pairs": "compress"}


def sample(format):
    corpus = toy.for_task(TASK_OF.get(format), toy.grammatical(2))
    if format not in formats.WRITABLE:
        return b"the DT NP/N N\ncat NN N\n\n"
    zpar_py.write(corpus, PATH, format)
    return PATH.read_bytes()


SAMPLES = {format: sample(format) for format in formats.READABLE}


def mutated(content, source):
    """The content with a few pieces replaced, so that most of its structure survives."""
    for _ in range(source.ConsumeIntInRange(1, 4)):
        place, size = source.ConsumeIntInRange(0, len(content)), source.ConsumeIntInRange(0, 6)
        content = content[:place] + source.ConsumeBytes(size % 4) + content[place + size // 2 :]
    return content


def reader(source):
    format = source.PickValueInList([*formats.READABLE])
    PATH.write_bytes(mutated(SAMPLES[format], source))
    sentences = list(zpar_py.read(PATH, format, on_error=id if source.ConsumeBool() else None))
    zpar_py.write(sentences, PATH, source.PickValueInList([*formats.WRITABLE]))
    zpar_py.evaluate(sentences, sentences)


def loader(source):
    header, stages = source.PickValueInList(MODELS)
    stages, stage = list(stages), source.ConsumeIntInRange(0, len(stages) - 1)
    if source.ConsumeBool():
        try:
            header = dict(json.loads(mutated(json.dumps(header).encode(), source)))
        except (ValueError, TypeError):
            return
    else:
        name = source.PickValueInList([*stages[stage]._fields])
        array = getattr(stages[stage], name).copy()
        array[source.ConsumeIntInRange(0, len(array) - 1)] ^= 1 << source.ConsumeIntInRange(0, 30)
        stages[stage] = stages[stage]._replace(**{name: array})
    modelfile.write(PATH, header, stages)
    if source.ConsumeIntInRange(0, 7) == 7:
        PATH.write_bytes(mutated(PATH.read_bytes(), source))
    model = zpar_py.load(PATH)
    list(model.pipe([*toy.grammatical(1), source.ConsumeUnicode(12)], on_error=id))


def one_input(data):
    source = atheris.FuzzedDataProvider(data)
    with suppress(zpar_py.ZparError):
        (loader if source.ConsumeIntInRange(0, 7) == 7 else reader)(source)


if __name__ == "__main__":
    atheris.Setup(sys.argv, one_input)
    atheris.Fuzz()
