"""Turn the default models into ONNX graphs without weights. Run as `python -m training.graphs`."""

import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import onnx
import torch
from torch import nn

from situate.models import catalog
from situate.models.networks import modernbert, roberta, t5
from situate.models.networks.pretrained import load_default, weight_names
from situate.models.runtime import GRAPHS

Inputs = dict[str, tuple[torch.Tensor, tuple[int, ...]]]  # an example of each input, and its axes that vary


def networks() -> Iterator[tuple[str, Any, nn.Module, Inputs]]:
    ids = torch.ones(1, 7, dtype=torch.long)

    model = load_default(catalog.ENCODER)
    width, layers = model.config.hidden_size, model.config.num_hidden_layers
    inputs: Inputs = {"ids": (ids, (1,)), "baskets": (torch.ones(7, 3), (0, 1)), "strengths": (torch.ones(layers), ())}
    yield "encoder-trunk", model, modernbert.Trunk(model), {"ids": inputs["ids"]}
    yield "encoder-calibrated", model, modernbert.Trunk(model), inputs
    states = torch.ones(modernbert.TOP, 1, 7, width)
    inputs = {"row": (torch.ones(1, width), ()), "states": (states, (2,)), "slots": (ids, (1,))}
    yield "encoder-top", model, modernbert.Top(model), inputs

    model = load_default(catalog.RERANKER)
    yield "reranker", model, roberta.CrossEncoder(model), {"ids": (ids, (1,))}

    for name, reader in ("reader", catalog.READER), ("large-reader", catalog.LARGE_READER):
        model = load_default(reader)
        width, layers = model.config.d_model, model.config.num_decoder_layers
        yield f"{name}-encoder", model, t5.Encoder(model), {"ids": (ids, (1,))}
        inputs = {
            "ids": (ids, (1,)),
            "past": (torch.ones(layers, 2, 1, 3, width), (3,)),
            "states": (torch.ones(1, 9, width), (1,)),
            "prior": (torch.ones(1, 9), (1,)),
        }
        yield f"{name}-decoder", model, t5.Decoder(model), inputs


def export(model: Any, network: nn.Module, inputs: Inputs) -> onnx.ModelProto:
    """The network's graph. Each weight keeps its checkpoint's name and its shape, and loses its data."""
    from onnxscript import optimizer

    with warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            network.eval(),
            kwargs={name: example for name, (example, _) in inputs.items()},
            dynamic_shapes={name: dict.fromkeys(axes, torch.export.Dim.DYNAMIC) for name, (_, axes) in inputs.items()},
            output_names=list(network.outputs),
            opset_version=23,
            optimize=False,
            verbose=False,
        )
    assert program is not None
    graph = program.model.graph
    names = weight_names(model, network)
    for name in [name for name in graph.initializers if name in names]:  # as inputs, weights are safe from folding
        weight = graph.initializers.pop(name)
        weight.const_value, weight.name = None, names[name]
        if weight.uses():
            graph.inputs.append(weight)
    optimizer.optimize_ir(program.model)
    proto = program.model_proto
    del proto.graph.value_info[:]
    body = proto.graph
    parts: list[Any] = [proto, body, *body.node, *body.input, *body.output, *body.initializer]
    for part in parts:
        del part.metadata_props[:]  # stack traces, with the exporting machine's paths
    for node in body.node:
        node.name = ""
    proto.metadata_props.add(key="inputs", value=" ".join(inputs))
    return proto


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else GRAPHS
    for name, model, network, inputs in networks():
        onnx.save(export(model, network, inputs), folder / f"{name}.onnx")
