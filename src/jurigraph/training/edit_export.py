"""The trained edit model as a small ONNX file."""

import logging
import tempfile
import warnings
from pathlib import Path

import torch

from jurigraph.training.edit_network import EditNetwork

_BLOCK = 128  # weights that share a scale
_EIGHT_BIT_PRODUCTS = 4  # ONNX Runtime's "accuracy level"


def export(network: EditNetwork, path: Path) -> None:
    """With 8-bit weights. Each row of a product is scaled by itself, so no verdict depends on the rest of its batch."""
    import onnx
    from onnxruntime.quantization import matmul_nbits_quantizer, quantize_dynamic

    texts, changes, tokens = (torch.export.Dim.DYNAMIC for _ in range(3))
    sample = {"ids": torch.ones(2, 9, dtype=torch.long), "mask": torch.ones(2, 9), "changes": torch.ones(2, 3, 2, 9)}
    shapes = {"ids": {0: texts, 1: tokens}, "mask": {0: texts, 1: tokens}, "changes": {0: texts, 1: changes, 3: tokens}}
    for name in ("torch.onnx", matmul_nbits_quantizer.__name__):
        logging.getLogger(name).setLevel(logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        whole, small_words = Path(scratch, "whole.onnx"), Path(scratch, "small-words.onnx")
        torch.onnx.export(
            network.cpu().eval(), (), whole, kwargs=sample, input_names=list(sample), dynamic_shapes=shapes,
            external_data=False, verbose=False,
        )
        model = onnx.load(whole)
        for node in model.graph.node:
            del node.metadata_props[:]  # they hold the paths of the machine that made the file
        del model.graph.value_info[:]
        words = [node.name for node in model.graph.node if node.input[:1] == ["words.weight"]]
        quantize_dynamic(model, small_words, op_types_to_quantize=["Gather"], nodes_to_quantize=words)
        settings = matmul_nbits_quantizer.DefaultWeightOnlyQuantConfig(
            _BLOCK, is_symmetric=True, accuracy_level=_EIGHT_BIT_PRODUCTS, bits=8
        )
        quantiser = matmul_nbits_quantizer.MatMulNBitsQuantizer(onnx.load(small_words), algo_config=settings)
        quantiser.process()
        quantiser.model.save_model_to_file(str(path))
