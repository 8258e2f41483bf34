"""Training neural models, which needs the `train` extra."""

from importlib.util import find_spec

from jurigraph.errors import JurigraphError


def check_installed() -> None:
    if not all(map(find_spec, ("torch", "transformers", "onnxscript"))):
        raise JurigraphError("Neural models need the train extra. In the checkout, run: pip install '.[train]'")
