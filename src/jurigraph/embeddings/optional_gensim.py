"""gensim, which pip cannot install by itself on Python 3.14. Only learning or reading word vectors needs it."""

import sys
from typing import Any

from jurigraph.errors import JurigraphError


class MissingGensimError(JurigraphError):
    """Word vectors were asked for where gensim is not installed."""


def gensim_models() -> Any:
    """The module `gensim.models`."""
    try:
        import gensim.models
    except ImportError as error:
        raise MissingGensimError(
            "Word vectors need gensim, which has no wheel for this Python. With a C++ compiler, build it by running: "
            f"{sys.executable} -m jurigraph.embeddings.install_gensim"
        ) from error
    return gensim.models
