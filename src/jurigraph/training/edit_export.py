"""The trained edit model as a small ONNX file."""

import logging
import tempfile
import warnings
from pathlib import Path

import torch

from jurigraph.training.edit_network import EditNetwork

_LARGEST_FOLDED = 1_000_000  # numbers in a constant; enough for the tables of distances, and not for the vocabulary


def export(network: EditNetwork, path: Path) -> None:
    """With 8-bit weights. They use only 7 of those, or their products would overflow on older processors."""
    import onnx
    import onnxscript.optimizer
    from onnxruntime.quantization import quantize_dynamic

    changes, tokens = torch.export.Dim.DYNAMIC, torch.export.Dim.DYNAMIC
    sample = {"ids": torch.ones(1, 9, dtype=torch.long), "changes": torch.ones(1, 3, 2, 9)}
    shapes = {"ids": {1: tokens}, "changes": {1: changes, 3: tokens}}
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(action="ignore"):
        whole = Path(scratch, "whole.onnx")
        torch.onnx.export(
            network.cpu().eval(), (), whole, kwargs=sample, input_names=list(sample), dynamic_shapes=shapes,
            external_data=False, verbose=False,
        )  # fmt: skip
        model = onnxscript.optimizer.optimize(
            onnx.load(whole), input_size_limit=_LARGEST_FOLDED, output_size_limit=_LARGEST_FOLDED
        )
    for node in model.graph.node:
        del node.metadata_props[:]  # they hold the paths of the machine that made the file
    del model.graph.value_info[:]
    quantize_dynamic(model, path, ["MatMul", "Gather"], per_channel=True, reduce_range=True)
