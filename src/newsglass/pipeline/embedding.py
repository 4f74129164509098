"""Finds a sentence model, downloading it the first time, and embeds documents with it."""

from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from newsglass.analysis.embeddings.vectors import Floats
from newsglass.errors import InputError, NewsglassError
from newsglass.pipeline.progress import Progress
from newsglass.text.spelling import without_surrogates

if TYPE_CHECKING:
    from newsglass.analysis.embeddings.encoder import Encoder

_FILES = ("config.json", "modules.json", "1_Pooling/config.json", "tokenizer.json", "model.safetensors")


def embed(model: str, titles: Sequence[str], texts: Sequence[str], progress: Progress) -> Floats:
    progress("Embedding", 0)
    joined = [without_surrogates(f"{title}\n{text}") for title, text in zip(titles, texts, strict=True)]
    return _encoder(model).encode(joined, partial(progress, "Embedding"))


@lru_cache(2)
def _encoder(model: str) -> "Encoder":
    try:
        from newsglass.analysis.embeddings.encoder import Encoder

        return Encoder(folder if (folder := Path(model).expanduser()).is_dir() else _downloaded(model))
    except ImportError:
        raise InputError("Embeddings need an extra. Install it with: pip install 'newsglass[embeddings]'") from None


def _downloaded(model: str) -> Path:
    """Once it is here, the hub is not asked again: new weights would not match the stored vectors."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        files = [
            found if isinstance(found := try_to_load_from_cache(model, name), str) else hf_hub_download(model, name)
            for name in _FILES
        ]
    # The hub's client raises errors of three libraries, and their kinds differ between its versions.
    except Exception as error:
        cause = str(error).strip().partition("\n")[0]
        raise NewsglassError(
            f"The embedding model {model} is no folder, and could not be downloaded from Hugging Face: {cause} "
            "Check the setting embedding_model."
        ) from None
    return Path(files[0]).parent
