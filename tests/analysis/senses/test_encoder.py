"""With a tiny encoder of random weights. These tests need the extra `senses`, and no network."""

import json
import shutil
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pytest
from corpora import FUNCTION, TOPICS

from lexhouse.analysis.senses.models import choose_model
from lexhouse.errors import LexhouseError

WORDS = [
    "[PAD]",
    "[UNK]",
    "[CLS]",
    "[SEP]",
    "[MASK]",
    ".",
    "bank",
    "##s",
    *FUNCTION,
    *np.ravel(TOPICS).tolist(),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    torch.manual_seed(0)
    path = tmp_path_factory.mktemp("tiny")
    config = transformers.BertConfig(
        vocab_size=len(WORDS) + 2, hidden_size=16, num_hidden_layers=3, num_attention_heads=2, intermediate_size=16,
        initializer_range=0.3,
    )  # fmt: skip
    transformers.BertModel(config).save_pretrained(path)
    transformers.BertTokenizer({word: at for at, word in enumerate(WORDS)}).save_pretrained(path)
    return path


def plain_states(folder, text):
    """Each layer's states, from transformers as its manual shows."""
    from transformers import AutoModel, AutoTokenizer

    fed = AutoTokenizer.from_pretrained(folder)(text, return_tensors="pt")
    states = AutoModel.from_pretrained(folder)(**fed, output_hidden_states=True).hidden_states
    return [each[0].detach().numpy() for each in states]


def encoded(folder, lines):
    from lexhouse.analysis.senses.encoder import encode

    return encode(choose_model(str(folder), "en", None, ()), lines)


def test_a_use_is_the_mean_of_its_pieces_two_thirds_up_whatever_else_is_in_the_batch(folder):
    states = plain_states(folder, "the banks of oak.")[2]  # [CLS] the bank ##s of oak . [SEP]
    vectors = encoded(folder, [("oak " * 900, "bank", " oak" * 900), ("the ", "banks", " of oak.")])
    assert vectors[1] == pytest.approx(np.stack([states[2:4].mean(0), states[[1, 4, 5]].mean(0)]), abs=0.06)


def test_a_model_that_has_marks_gets_them_around_the_word_and_gives_the_lines_mean(folder):
    from transformers import AutoTokenizer

    marked, tokenizer = shutil.copytree(folder, "marked"), AutoTokenizer.from_pretrained(folder)
    tokenizer.add_tokens(["<t>", "</t>"])
    tokenizer.save_pretrained(marked)
    expected = plain_states(marked, "the <t> banks </t> of oak")[3].mean(0)
    assert encoded(marked, [("the ", "banks", " of oak")])[0, 0] == pytest.approx(expected, abs=0.06)


def test_a_models_own_code_is_never_run(folder):
    own = Path(shutil.copytree(folder, "own"))
    (own / "custom.py").write_text("open('ran', 'w').close()\n")
    (own / "config.json").write_text(
        json.dumps({"model_type": "new", "auto_map": {"AutoConfig": "custom.Config"}})
    )
    with pytest.raises(LexhouseError, match="code of its own"):
        choose_model("own", "en", None, ())
    assert not Path("ran").exists()


def test_a_folder_without_its_tokenizer_is_refused(folder):
    shutil.copytree(folder, "bare", ignore=shutil.ignore_patterns("token*", "vocab*"))
    with pytest.raises(LexhouseError, match="tokenizer"):
        encoded("bare", [("", "bank", "")])


def test_a_download_is_announced_with_its_size_and_fetches_no_code(folder, capsys):
    sizes = {"config.json": 0, "model.safetensors": 7e6, "pytorch_model.bin": 7e6, "custom.py": 1}
    about = SimpleNamespace(
        siblings=[SimpleNamespace(rfilename=name, size=size) for name, size in sizes.items()]
    )
    said = {}

    def download(name, file, revision):
        said[file] = capsys.readouterr().err
        return folder / file

    with (
        patch("huggingface_hub.model_info", return_value=about),
        patch("huggingface_hub.hf_hub_download", download),
    ):
        assert choose_model("someone/tiny", "en", None, ()).revision == folder.name
    assert list(said) == ["config.json", "model.safetensors"]
    assert "Downloading someone/tiny (7 MB)" in said["config.json"]


def test_offline_the_message_says_how_to_bring_a_model(folder):
    with (
        patch("huggingface_hub.model_info", side_effect=OSError),
        pytest.raises(LexhouseError, match="--model FOLDER"),
    ):
        choose_model("someone/tiny", "en", None, ())


def test_the_verb_runs_a_model_from_a_folder_and_records_its_revision(folder, compared):
    assert compared.senses("bank", model=folder, uses=12).loc[0, ["uses_a", "uses_b"]].tolist() == [12, 12]
    settings = json.loads(compared.sql("select settings from runs where kind = 'senses'").iloc[0, 0])
    assert (settings["model"], len(settings["revision"]), settings["layer"]) == (str(folder), 40, 2)
