"""DeBERTa-v3 as an int8 ONNX graph that reads one pair a call, built with NumPy alone.

A test holds it to the torch model. It differs from a plain export in four ways:

- the position projections are constants, and are lined up by reshaping, not by gathering;
- the last layer computes only the first token, which is all that the classifier reads;
- outlying activations are divided down before quantising, and their weights multiplied up
  (SmoothQuant, Xiao et al. 2023), without which int8 wrecks this model;
- weights take 7 bits, since x86 processors without VNNI saturate on 8.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
import onnx
from numpy.typing import NDArray

from stance_models.model_file import Arrays
from stance_models.prompts import MAX_TOKENS, REACH

HEAD_SIZE = 64
_EPSILON = 1e-7
_LEVELS = 63

type Floats = NDArray[np.float32]


class _Builder:
    def __init__(self, weights: Mapping[str, NDArray[Any]], ranges: Arrays) -> None:
        self.weights = weights
        self.ranges = ranges
        self.nodes: list[onnx.NodeProto] = []
        self.constants: list[onnx.TensorProto] = []

    def weight(self, name: str) -> Floats:
        """A tensor of the base model, with the adapter's low-rank change where it has one."""
        weight = self.weights[name].astype(np.float32)
        layer = name.removesuffix(".weight")
        if f"{layer}.lora_A" in self.weights:
            weight += self.weight(f"{layer}.lora_B") @ self.weight(f"{layer}.lora_A")
        return weight

    def op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """Add a node. An input is another node's output, or an array, or a list of integers."""
        names = [item if isinstance(item, str) else self._constant(item) for item in inputs]
        output = f"{kind}{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Any) -> str:
        array = np.asarray(value, np.int64 if isinstance(value, list | int) else None)
        name = f"constant{len(self.constants)}"
        self.constants.append(onnx.numpy_helper.from_array(array, name))
        return name

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, scale, bias, epsilon=_EPSILON)

    def dense(self, x: str, name: str) -> str:
        product = self.op("MatMul", x, self.weight(f"{name}.weight").T)
        return self.op("Add", product, self.weight(f"{name}.bias"))

    def int8_dense(self, x: str, name: str) -> str:
        x, weights = self._quantise(x, name, smoothing=0.6)
        bias = self.weight(f"{name}.bias")
        return self.op("DynamicQuantizeMatMul", x, *weights, bias, domain="com.microsoft")

    def int8_dense_by_token(self, x: str, name: str) -> str:
        """The same with a scale for each token, since a few tokens here dwarf all the others."""
        x, weights = self._quantise(x, name, smoothing=0.25)
        scale = self.op("Max", self.op("ReduceMax", x, [-1]), np.float32(0.01))
        x = self.op("Mul", x, self.op("Reciprocal", scale))
        product = self.op("DynamicQuantizeMatMul", x, *weights, domain="com.microsoft")
        return self.op("Add", self.op("Mul", product, scale), self.weight(f"{name}.bias"))

    def _quantise(self, x: str, name: str, smoothing: float) -> tuple[str, list[NDArray[Any]]]:
        """Return the smoothed input, and the weights with their scales and zero points."""
        weight = self.weight(f"{name}.weight").T
        seen = np.maximum(self.ranges[name].astype(np.float32), 1e-3)
        smooth = seen**smoothing / np.abs(weight).max(axis=1) ** (1 - smoothing)
        weight = weight * smooth[:, None]
        step = np.abs(weight).max(axis=0) / _LEVELS
        levels = np.rint(weight / step).astype(np.int8)
        return self.op("Mul", x, 1 / smooth), [levels, step, np.zeros(len(step), np.int8)]


class _Encoder(_Builder):
    def build(self) -> str:
        self.heads = len(self.weights["pooler.dense.bias"]) // HEAD_SIZE
        self.length = self.op("Shape", "words", end=1)
        self.relative = self._relative_embeddings()

        x = self.norm("words", "deberta.embeddings.LayerNorm")
        layers = sum(name.endswith("query_proj.weight") for name in self.weights)
        for layer in range(layers):
            x = self._layer(x, f"deberta.encoder.layer.{layer}", last=layer == layers - 1)
        return self.dense(self.op("Gelu", self.dense(x, "pooler.dense")), "classifier")

    def _relative_embeddings(self) -> Floats:
        """A row for each distance from 1 - MAX_TOKENS to MAX_TOKENS."""
        table = self.weight("deberta.encoder.rel_embeddings.weight")
        table = table - table.mean(axis=1, keepdims=True)
        table /= np.sqrt(table.var(axis=1, keepdims=True) + _EPSILON)
        table *= self.weight("deberta.encoder.LayerNorm.weight")
        table += self.weight("deberta.encoder.LayerNorm.bias")
        distances = np.arange(1 - MAX_TOKENS, MAX_TOKENS + 1).clip(-REACH, REACH - 1)
        return table[distances + len(table) // 2]

    def _layer(self, x: str, name: str, *, last: bool) -> str:
        attention = f"{name}.attention.self"
        asking = self.op("Slice", x, [0], [1], [0]) if last else x
        query = self._by_head(self.int8_dense(asking, f"{attention}.query_proj"))
        key = self._by_head(self.int8_dense(x, f"{attention}.key_proj"))
        value = self._by_head(self.int8_dense(x, f"{attention}.value_proj"))

        # Both position terms look up the distance i - j from query i to key j.
        to_position = self._against_positions(query, f"{attention}.key_proj", flipped=True)
        from_position = self._against_positions(key, f"{attention}.query_proj", flipped=False)
        from_position = self.op("Transpose", from_position, perm=[0, 2, 1])
        if last:
            from_position = self.op("Slice", from_position, [0], [1], [1])
        scores = self.op("FusedMatMul", query, key, transB=1, domain="com.microsoft")
        scores = self.op("Sum", scores, to_position, from_position)
        scores = self.op("Mul", scores, np.float32((3 * HEAD_SIZE) ** -0.5))
        context = self.op("MatMul", self.op("Softmax", scores), value)
        context = self.op("Reshape", self.op("Transpose", context, perm=[1, 0, 2]), [0, -1])

        x = self.op("Add", asking, self.int8_dense(context, f"{name}.attention.output.dense"))
        x = self.norm(x, f"{name}.attention.output.LayerNorm")
        inner = self.op("Gelu", self.int8_dense(x, f"{name}.intermediate.dense"))
        x = self.op("Add", x, self.int8_dense_by_token(inner, f"{name}.output.dense"))
        return self.norm(x, f"{name}.output.LayerNorm")

    def _by_head(self, x: str) -> str:
        split = self.op("Reshape", x, [0, self.heads, HEAD_SIZE])
        return self.op("Transpose", split, perm=[1, 0, 2])

    def _against_positions(self, x: str, projection: str, *, flipped: bool) -> str:
        """For each head, row r and column c: row r of `x` times the position c - r (or r - c)."""
        table = self.relative @ self.weight(f"{projection}.weight").T
        table += self.weight(f"{projection}.bias")
        if flipped:
            table = np.roll(table[::-1], -1, axis=0)
        table = table.reshape(len(table), self.heads, HEAD_SIZE).transpose(1, 2, 0)
        # With n tokens, keep the columns for the distances from 1 - n to n.
        n = self.length
        start, end = self.op("Sub", [MAX_TOKENS], n), self.op("Add", [MAX_TOKENS], n)
        product = self.op("MatMul", x, self.op("Slice", table, start, end, [2]))
        # Read back with rows one shorter, each row starts one distance lower than the last.
        rows = self.op("Shape", x, start=1, end=2)
        first = self.op("Sub", n, [1])
        last = self.op("Add", first, self.op("Mul", rows, self.op("Add", n, first)))
        flat = self.op("Slice", self.op("Reshape", product, [self.heads, -1]), first, last, [1])
        shape = self.op("Concat", [self.heads], rows, [-1], axis=0)
        return self.op("Slice", self.op("Reshape", flat, shape), [0], n, [2])


def build_graph(weights: Mapping[str, NDArray[Any]], ranges: Arrays) -> onnx.ModelProto:
    """Build the graph from the tokens' embeddings, `words`, to one row of logits.

    `weights` are named as transformers names them. `ranges` gives, for each dense layer of the
    encoder, the largest value seen on each of its inputs.
    """
    encoder = _Encoder(weights, ranges)
    logits = encoder.build()
    describe = onnx.helper.make_tensor_value_info
    graph = onnx.helper.make_graph(
        encoder.nodes,
        "stance",
        [describe("words", onnx.TensorProto.FLOAT, ["tokens", "width"])],
        [describe(logits, onnx.TensorProto.FLOAT, [1, "classes"])],
        encoder.constants,
    )
    opsets = [onnx.helper.make_opsetid("", 21), onnx.helper.make_opsetid("com.microsoft", 1)]
    return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=10)
