"""Running a model on lines, with PyTorch."""

import threading
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

from lexhouse.analysis.senses.models import Model
from lexhouse.errors import LexhouseError
from lexhouse.runtime.resources import limits

BATCH = 32
MOST_PIECES = 128  # of a line; those farthest from the word are cut
_loading = threading.Lock()


def encode(model: Model, lines: Sequence[tuple[str, str, str]]) -> NDArray[np.float32]:
    """(lines, 2, dimensions) for lines of left context, word and right context, with their spaces.

    The two vectors are the means, at the model's layer, of the word's pieces and of the other words'. For a model with
    marks they are the mean of the whole line, and zeros.
    """
    with _loading:
        tokenizer, network = _load(model)
        pieces = [_pieces(tokenizer, line, model.marks) for line in lines]
    torch.set_num_threads(limits().threads)
    order = np.argsort(
        [len(ids) for ids, *_ in pieces], kind="stable"
    )  # so that a batch needs little padding
    vectors = np.empty((len(lines), 2, network.config.hidden_size), np.float32)
    for first in range(0, len(order), BATCH):
        batch = order[first : first + BATCH]
        ids = torch.full((len(batch), len(pieces[batch[-1]][0])), tokenizer.pad_token_id or 0)
        is_text, weights = torch.zeros_like(ids), torch.zeros(len(ids), 2, ids.shape[1])
        for row, (own, *pooled) in enumerate(pieces[at] for at in batch):
            ids[row, : len(own)], is_text[row, : len(own)] = torch.tensor(own), 1
            for part, places in enumerate(pooled):
                weights[row, part, places] = 1 / max(len(places), 1)
        with torch.inference_mode():
            states = network(input_ids=ids.to(network.device), attention_mask=is_text.to(network.device))[0]
            vectors[batch] = (weights.to(states.device) @ states.float()).cpu().numpy()
    return vectors


def _pieces(tokenizer: Any, line: tuple[str, str, str], marks: Sequence[str]) -> tuple[list[int], ...]:
    """The ids of a line's pieces, and the places of those that make each of its two vectors."""
    left, word, right = line
    if marks:  # each part is cut by itself, as in XL-LEXEME's own code
        parts = [left.strip(), marks[0], word, marks[1], right.strip()]
    else:  # some tokenizers take a space as the start of the next piece
        parts = [left.rstrip(), left[len(left.rstrip()) :] + word, right]
    before, *inside, after = tokenizer(parts, add_special_tokens=False)["input_ids"]
    target = [piece for part in inside for piece in part][: MOST_PIECES // 2] or [tokenizer.unk_token_id or 0]
    room = (MOST_PIECES - len(target)) // 2 - 1
    opening, closing = (
        [] if each is None else [each] for each in (tokenizer.cls_token_id, tokenizer.sep_token_id)
    )
    before = opening + before[-room:]
    ids = before + target + after[:room] + closing
    if marks:
        return ids, list(range(len(ids))), []
    own, spelled = range(len(before), len(before) + len(target)), tokenizer.convert_ids_to_tokens(ids)
    inner = range(len(opening), len(ids) - len(closing))
    return ids, list(own), [at for at in inner if at not in own and spelled[at][-1:].isalpha()]


@lru_cache(maxsize=1)
def _load(model: Model) -> tuple[Any, Any]:
    """The tokenizer, and the network up to the model's layer, on the best device."""
    transformers.logging.set_verbosity_error()  # it would list the layers that are left out
    transformers.logging.disable_progress_bar()
    folder, (device, precision) = model.folder(), _device()
    try:
        config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
        config.num_hidden_layers = model.layer
        tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
        network, loading = transformers.AutoModel.from_pretrained(
            folder, config=config, dtype=precision, trust_remote_code=False, weights_only=True,
            output_loading_info=True,
        )  # fmt: skip
    except Exception as error:  # each format of weights and tokenizers has errors of its own
        raise LexhouseError(f"{model.name} cannot be loaded: {str(error).splitlines()[0]}") from error
    # transformers makes up what is missing, and the vectors would mean nothing.
    if missing := [key for key in loading["missing_keys"] if "pooler" not in key]:
        raise LexhouseError(f"{model.name} lacks some of its weights, such as {missing[0]}.")
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise LexhouseError(f"{model.name} lacks its tokenizer's files, such as tokenizer.json.")
    return tokenizer, network.to(device).eval()


def _device() -> tuple[Any, Any]:
    """A GPU if there is one. bfloat16 is several times as fast where the processor has it, and slower where not."""
    if gpu := torch.accelerator.current_accelerator(check_available=True):
        has_bfloat = gpu.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bfloat = torch.cpu._is_avx512_bf16_supported()
    return gpu or "cpu", torch.bfloat16 if has_bfloat else torch.float32
