"""Give a shipped graph its weights: read the checkpoint, add an adapter, and quantise."""

import json
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from situate.errors import SituateError
from situate.models import adapter as adapters
from situate.models import catalog

BLOCK = 64  # inputs that share a scale, where a layer is quantised by block
TABLE_ROWS = 10_000  # an embedding table with more rows is kept in float16, and read from disk as needed

Keep = Callable[[str, np.ndarray], str]  # stores a named array in the graph


class Checkpoint:
    """A safetensors file, mapped and not loaded. The safetensors library cannot give numpy a bfloat16."""

    def __init__(self, file: Path) -> None:
        try:
            data = np.memmap(file, np.uint8, "r")
            size = int(data[:8].view("<u8")[0])
            self._entries, self._data = json.loads(bytes(data[8 : 8 + size])), data[8 + size :]
            self._entries.pop("__metadata__", None)
            if max(entry["data_offsets"][1] for entry in self._entries.values()) != len(self._data):
                raise ValueError("cut short")
        except ValueError as error:
            raise SituateError(f"{file.resolve()} is damaged: delete it, and run `situate models fetch`") from error

    def get(self, name: str) -> np.ndarray | None:
        if not (entry := self._entries.get(name)):
            return None
        raw = np.asarray(self._data[slice(*entry["data_offsets"])])
        if entry["dtype"] == "BF16":
            raw = np.left_shift(raw.view("<u2"), 16, dtype="<u4")
        return raw.view("<f4").reshape(entry["shape"])


def bind(graph_file: Path, model: catalog.Model, adapter: Path | None, precision: str, target: Path) -> None:
    """Write the graph with its weights. The precision is `float32`, `int8`, `int8-by-token` or `int8-by-block`."""
    proto = onnx.load(graph_file)
    graph = proto.graph
    checkpoint = Checkpoint(catalog.fetch(model, "model.safetensors"))
    trained = adapters.read(adapter, model.name).weights if adapter else {}
    fed = {entry.key: entry.value for entry in proto.metadata_props}["inputs"].split()
    shapes = {v.name: tuple(d.dim_value for d in v.type.tensor_type.shape.dim) for v in graph.input[len(fed) :]}
    del graph.input[len(fed) :]

    def weight(name: str) -> np.ndarray:
        stock = np.zeros(shapes[name], np.float32) if name.startswith(adapters.ADDED) else checkpoint.get(name)
        array = trained.get(name, stock)
        if array is None or array.shape != shapes[name]:
            raise SituateError(f"{model.name} has no {name} of shape {shapes[name]}: run `situate models fetch` again")
        return array + trained[f"{name}.up"] @ trained[f"{name}.down"] if f"{name}.up" in trained else array

    with target.with_suffix(".data").open("wb") as data:

        def keep(name: str, array: np.ndarray) -> str:
            """Weights go straight to disk, page-aligned, so that ONNX Runtime maps them."""
            kind = helper.np_dtype_to_tensor_dtype(array.dtype)
            tensor = graph.initializer.add(name=name, data_type=kind, dims=array.shape)
            if array.size < 1024:
                tensor.raw_data = array.tobytes()
                return name
            offset = data.seek(-data.tell() % 4096, 1)
            place = {"location": Path(data.name).name, "offset": offset, "length": data.write(array.tobytes())}
            tensor.data_location = onnx.TensorProto.EXTERNAL
            for key, value in place.items():
                tensor.external_data.add(key=key, value=str(value))
            return name

        flipped = {n.output[0]: n.input[0] for n in graph.node if n.op_type == "Transpose" and n.input[0] in shapes}
        linear = {n.output[0] for n in graph.node if n.op_type == "MatMul" and n.input[1] in flipped}
        parts = {n.input[0]: n.output for n in graph.node if n.op_type == "Split" and n.input[0] in linear}
        nodes = []
        for node in graph.node:
            if node.output[0] in linear and precision == "int8-by-block":
                nodes.append(_in_blocks(node, weight(flipped[node.input[1]]), keep))
            elif node.output[0] in linear and precision != "float32":
                outputs = parts.get(node.output[0], node.output)  # cut the weight once, and not each product
                for y, part in zip(outputs, np.split(weight(flipped[node.input[1]]), len(outputs)), strict=True):
                    nodes += _quantised(node.input[0], y, part, keep, precision == "int8-by-token")
            elif node.op_type == "Split" and node.input[0] in parts and precision in ("int8", "int8-by-token"):
                continue
            elif node.op_type == "Gather" and shapes.get(node.input[0], (0,))[0] > TABLE_ROWS:
                half = keep(f"{node.input[0]}/half", weight(node.input[0]).astype(np.float16))
                nodes.append(helper.make_node("Gather", [half, node.input[1]], [f"{half}/rows"]))
                nodes.append(helper.make_node("Cast", [f"{half}/rows"], node.output, to=onnx.TensorProto.FLOAT))
            else:
                nodes.append(node)
        nodes = _with_biases(nodes, shapes.keys())
        used = {name for node in nodes for name in node.input}
        nodes = [node for node in nodes if node.output[0] not in flipped or node.output[0] in used]
        for name in sorted({name for node in nodes for name in node.input} & shapes.keys()):
            keep(name, weight(name))
    del graph.node[:]
    graph.node.extend(nodes)
    proto.opset_import.add(domain="com.microsoft", version=1)
    onnx.save(proto, target)


def quantised_product(weight: np.ndarray, by_block: bool = False) -> bytes:
    """A model that gives `y = x @ weight.T` in int8, for training. A token may be all zeros there."""
    kept: list[onnx.TensorProto] = []

    def keep(name: str, array: np.ndarray) -> str:
        kept.append(numpy_helper.from_array(array, name))
        return name

    if by_block:
        nodes = [_in_blocks(helper.make_node("MatMul", ["x"], ["y"]), weight, keep)]
    else:
        nodes = _quantised("x", "y", weight, keep, True)
        nodes[1].output[0] = "largest"
        nodes.insert(2, helper.make_node("Max", ["largest", keep("least", np.array(1e-30, np.float32))], ["y/peak"]))
    x, y = ([helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None)] for name in "xy")
    opsets = [helper.make_opsetid("", 23), helper.make_opsetid("com.microsoft", 1)]
    graph = helper.make_graph(nodes, "product", x, y, kept)
    return helper.make_model(graph, opset_imports=opsets, ir_version=10).SerializeToString()


def _quantised(x: str, y: str, weight: np.ndarray, keep: Keep, every_layer: bool) -> list[onnx.NodeProto]:
    """A linear layer in int8, with a scale for each output.

    A few tokens carry huge activations, above all into the narrowing half of a feed-forward block, and one scale for
    the whole text would round the rest to nothing. There each token is first divided by its own peak.
    """
    scale = np.abs(weight).max(1).clip(1e-12) / 64  # 7 bits: the sums of x86's int8 instructions overflow at 8
    rounded = np.rint(weight / scale[:, None]).astype(np.int8).T
    weights = [keep(f"{y}/weight", rounded), keep(f"{y}/scale", scale)]
    if not every_layer and weight.shape[1] <= weight.shape[0]:
        return [helper.make_node("DynamicQuantizeMatMul", [x, *weights], [y], domain="com.microsoft")]
    return [
        helper.make_node("Abs", [x], [f"{y}/size"]),
        helper.make_node("ReduceMax", [f"{y}/size", keep(f"{y}/axis", np.array([-1]))], [f"{y}/peak"]),
        helper.make_node("Div", [x, f"{y}/peak"], [f"{y}/in"]),
        helper.make_node("DynamicQuantizeMatMul", [f"{y}/in", *weights], [f"{y}/out"], domain="com.microsoft"),
        helper.make_node("Mul", [f"{y}/out", f"{y}/peak"], [y]),
    ]


def _with_biases(nodes: list[onnx.NodeProto], weights: Collection[str]) -> list[onnx.NodeProto]:
    """An int8 product adds its bias while it writes its output, which saves a pass over it."""
    products = {node.output[0]: node for node in nodes if node.op_type == "DynamicQuantizeMatMul"}
    kept = []
    for node in nodes:
        if node.op_type == "Add" and node.input[0] in products and node.input[1] in weights:
            product = products[node.input[0]]
            product.input.extend(["", node.input[1]])
            product.output[0] = node.output[0]
        else:
            kept.append(node)
    return kept


def _in_blocks(node: onnx.NodeProto, weight: np.ndarray, keep: Keep) -> onnx.NodeProto:
    """A linear layer in int8, with a scale for each block of inputs. In T5's decoder, single dimensions are huge."""
    y, blocks = node.output[0], weight.reshape(len(weight), -1, BLOCK)
    scale = np.abs(blocks).max(2).clip(1e-12) / 127
    rounded = (np.rint(blocks / scale[..., None]) + 128).astype(np.uint8)
    inputs = [node.input[0], keep(f"{y}/weight", rounded), keep(f"{y}/scale", scale)]
    sizes: dict[str, Any] = {
        "N": weight.shape[0],
        "K": weight.shape[1],
        "bits": 8,
        "block_size": BLOCK,
        "accuracy_level": 4,
    }
    return helper.make_node("MatMulNBits", inputs, [y], domain="com.microsoft", **sizes)
