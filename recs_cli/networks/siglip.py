"""Runs the text half of SigLIP, whose vectors lie in the same space as those of its photos."""

import numpy as np
from numpy.typing import NDArray

from recs_cli.core.errors import DataError
from recs_cli.networks.runtime import Session


class PhraseEncoder:
    """The text graph with its tokenizer. It reads a text's first 64 tokens, about 45 words."""

    def __init__(self, session: Session, vocabulary: str) -> None:
        from tokenizers import Tokenizer, Truncation

        try:
            tokenizer = Tokenizer.from_file(vocabulary)
        except Exception as error:  # the library raises no narrower class
            raise DataError(f"Cannot read {vocabulary}: {error}") from None
        self._session, self._length = session, int(session.inputs["tokens"][1] or 0)
        tokenizer.truncation = Truncation(self._length)
        self._tokenizer = tokenizer.compile()

    def encode(self, text: str) -> NDArray:
        """The text's vector, of any length."""
        readable = text[: 20 * self._length].lower().encode(errors="replace").decode()
        ids = np.array(self._tokenizer.encode(readable).ids, np.int64)
        # SigLIP was trained on texts padded with their end token. SigLIP 2's tokenizer pads itself.
        padded = np.pad(ids, (0, self._length - len(ids)), mode="edge")
        return self._session.run({"tokens": padded[None]})[0].ravel()
