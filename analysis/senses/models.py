"""Choosing an encoder, and getting its files from the hub or a folder."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass
from fnmatch import fnmatch
from importlib.util import find_spec
from pathlib import Path

from lexhouse.errors import LexhouseError
from lexhouse.runtime.messages import note

# The default for each language, and for all others. docs/senses.md has the measurements.
DEFAULTS = {"en": "google-bert/bert-base-uncased"}
MULTILINGUAL = "FacebookAI/xlm-roberta-large"
DEPTH = 2 / 3  # the share of a model's layers that is run
MARKS = ("<t>", "</t>")  # XL-LEXEME's (Cassotti et al. 2023)
# Data only: a repository's code is never fetched. Of the weights, the first kind that it has is taken.
WEIGHTS = ("model*.safetensors", "pytorch_model*.bin")
SETTINGS = ("*config.json", "*.index.json", "*token*.json", "vocab.*", "merges.txt", "*.model", "bpe.codes")


@dataclass(frozen=True)
class Model:
    """`name` is the hub's or a folder's path, and `revision` a commit or a hash of the folder's files.

    With `marks`, the word is put between those two, and the vector is the mean of the whole line.
    """

    name: str
    revision: str
    layer: int
    marks: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([f"{self.name}@{self.revision}, layer {self.layer}", *self.marks])

    def folder(self) -> Path:
        """Its files on this machine, which may be a cluster's worker."""
        return Path(self.name) if Path(self.name).is_absolute() else _from_hub(self.name, self.revision)


def require_extra() -> None:
    if not all(map(find_spec, ("torch", "transformers"))):
        raise LexhouseError(
            'Senses need PyTorch and transformers. In the lexhouse folder: pip install ".[senses]". Without a GPU, '
            "first get PyTorch's far smaller CPU build, as docs/senses.md shows. That page also says what to use "
            "without them."
        )


def choose_model(asked: str | None, lang: str, layer: int | None, marks: Iterable[str]) -> Model:
    """The model that is asked for, as a folder, NAME or NAME@REVISION; or else the language's."""
    require_extra()
    name = asked or DEFAULTS.get(lang, MULTILINGUAL)
    if (folder := Path(name).expanduser()).is_dir():
        name, revision = str(folder.resolve()), _digest(folder)
    elif name.startswith((".", "~")) or folder.is_absolute() or folder.exists():
        raise LexhouseError(
            f"--model {name} is no folder. Give the one that holds config.json, or a name on the hub."
        )
    else:
        name, _, wanted = name.partition("@")
        folder = _from_hub(name, wanted or None)
        revision = folder.name
    if len(marks := tuple(marks) or _own_marks(name, folder)) not in (0, 2):
        raise LexhouseError('--marks takes what goes before and after the word, such as "<t>,</t>".')
    layers = _layers(name, folder)
    if layer is not None and not 1 <= layer <= layers:
        raise LexhouseError(f"--layer must be from 1 to {layers} for {name}, not {layer}.")
    return Model(name, revision, layer or (layers if marks else round(DEPTH * layers)), marks)


def _layers(name: str, folder: Path) -> int:
    from transformers import AutoConfig

    try:
        config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
    except (OSError, ValueError) as error:
        why = "it needs code of its own, which is never run" if "trust_remote_code" in str(error) else error
        raise LexhouseError(f"{name} cannot be used: {str(why).splitlines()[0].rstrip('.')}.") from error
    if config.is_encoder_decoder or not hasattr(config, "num_hidden_layers"):
        raise LexhouseError(f"{name} is a {config.model_type} model, not a text encoder such as BERT.")
    return int(config.num_hidden_layers)


def _own_marks(name: str, folder: Path) -> tuple[str, ...]:
    """Those of a model that has XL-LEXEME's name, or whose tokenizer was given its marks."""
    added = "".join(path.read_text("utf-8", "replace") for path in folder.glob("*token*.json"))
    has_marks = all(json.dumps(mark) in added for mark in MARKS)
    return MARKS if has_marks or "xl-lexeme" in name.lower().replace("_", "-") else ()


def _needed(files: Iterable[str]) -> list[str]:
    """Those of a model's files that it takes to run it; none, if the configuration or the weights are missing."""
    names = sorted(name for name in files if "/" not in name)
    kind = next((each for each in WEIGHTS if any(fnmatch(name, each) for name in names)), None)
    if kind is None or "config.json" not in names:
        return []
    return [name for name in names if any(fnmatch(name, each) for each in (kind, *SETTINGS))]


def _digest(folder: Path) -> str:
    if not (names := _needed(path.name for path in folder.iterdir())):
        raise LexhouseError(
            f"{folder} has no model: it needs config.json, and model.safetensors or pytorch_model.bin."
        )
    digests = []
    for name in names:
        with (folder / name).open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").digest())
    return hashlib.sha256(b"".join(digests)).hexdigest()[:40]


def _from_hub(name: str, revision: str | None) -> Path:
    """The model's folder in the hub's cache. The hub is asked only if it is not there."""
    import huggingface_hub as hub

    try:
        config = hub.try_to_load_from_cache(name, "config.json", revision=revision)
        if isinstance(config, str) and _needed(path.name for path in Path(config).parent.iterdir()):
            return Path(config).parent
        about = hub.model_info(name, revision=revision, files_metadata=True, timeout=20)
        sizes = {file.rfilename: file.size or 0 for file in about.siblings or ()}
        if not (files := _needed(sizes)):
            raise LexhouseError(f"{name} has no weights for PyTorch. Choose another --model.")
        size = sum(sizes[file] for file in files) / 1e6
        note(
            f"Downloading {name} ({size:,.0f} MB) from {hub.constants.ENDPOINT} to {hub.constants.HF_HUB_CACHE}."
        )
        # The weights come last, so a folder that has them is whole.
        for file in sorted(files, key=sizes.__getitem__):
            path = hub.hf_hub_download(name, file, revision=revision)
        return Path(path).parent
    except LexhouseError:
        raise
    except (
        Exception
    ) as error:  # the client has no one base class for a bad name, a refusal and a lost connection
        raise LexhouseError(
            f'The model "{name}" is not on this machine, and could not be had from the hub '
            f"({type(error).__name__}). Check the name and the connection. Or, where there is one, run "
            f"`hf download {name} --local-dir FOLDER`, bring that folder here, and pass --model FOLDER."
        ) from error
