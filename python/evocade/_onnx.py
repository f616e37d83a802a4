"""An agent as an ONNX model, from a batch of observations to a batch of actions."""

import json
import os
from collections import defaultdict
from typing import Any

import numpy as np
import onnx
from onnx import helper, numpy_helper

from ._decoder import ActionDecoder
from ._encoder import ObservationEncoder
from ._encodings import BlockMeans, Encoding, Numbers, OneHot
from ._library import LEGAL_ABOVE, MAX_VALUE, StrPath, library
from ._parts import name_of

OPSET, IR_VERSION = 13, 7  # old enough for most runtimes
DEAD_ZONE = 0.25  # of a control with three levels
FLOAT, INT = onnx.TensorProto.FLOAT, onnx.TensorProto.INT64

Json = dict[str, Any]


def _ints(values: Any) -> Any:
    return np.array(values, np.int64)


class _Graph:
    """Tensors go by name. Any other operand becomes a constant, of floats unless it is _ints."""

    def __init__(self) -> None:
        self.proto = onnx.GraphProto(name="evocade")

    def __call__(self, operator: str, *operands: Any, name: str = "", **attributes: Any) -> str:
        inputs = [x if isinstance(x, str) else self._constant(x) for x in operands]
        name = name or f"{operator}_{len(self.proto.node)}"
        self.proto.node.append(helper.make_node(operator, inputs, [name], **attributes))
        return name

    def _constant(self, value: Any) -> str:
        name = f"constant_{len(self.proto.initializer)}"
        array = value if getattr(value, "dtype", None) == np.int64 else np.array(value, np.float32)
        self.proto.initializer.append(numpy_helper.from_array(array, name))
        return name

    def take(self, name: str, kind: int, shape: tuple[int, ...], meaning: str) -> str:
        port = helper.make_tensor_value_info(name, kind, ["batch", *shape], meaning)
        self.proto.input.append(port)
        return name

    def give(self, tensor: str, name: str, kind: int, shape: tuple[int, ...], meaning: str) -> None:
        self("Identity", tensor, name=name)
        port = helper.make_tensor_value_info(name, kind, ["batch", *shape], meaning)
        self.proto.output.append(port)


def _one_hot(graph: _Graph, part: OneHot) -> str:
    x = graph.take(part.name, INT, part.shape, "as the game gives it")
    x = graph("Reshape", x, _ints([-1, len(part.counts)]))
    x = graph("Gather", x, _ints(np.repeat(range(len(part.counts)), part.counts)), axis=1)
    ranges = zip(part.starts, part.counts, strict=True)
    values = [start + i for start, count in ranges for i in range(count)]
    return graph("Cast", graph("Equal", x, _ints(values)), to=FLOAT)


def _block_means(graph: _Graph, x: str, part: BlockMeans) -> str:
    """Zeros fill the blocks at the edges, and each axis is split into the grid and the block."""
    padding = np.multiply(part.grid, part.block) - part.shape
    x = graph("Pad", x, _ints([0] * (len(padding) + 2) + list(padding)))
    split = np.column_stack([part.grid, part.block]).ravel()
    x = graph("Reshape", x, _ints([-1, *split]))
    x = graph("ReduceSum", x, _ints(range(2, len(split) + 1, 2)), keepdims=0)
    return graph("Div", graph("Reshape", x, _ints([-1, part.size])), part.areas)


def _encode(graph: _Graph, part: Encoding) -> str:
    if isinstance(part, OneHot):
        return _one_hot(graph, part)
    x = graph.take(part.name, FLOAT, part.shape, "as the game gives it; see `inputs`")
    if isinstance(part, BlockMeans):
        return _block_means(graph, x, part)
    x = graph("Reshape", x, _ints([-1, part.size]))
    if isinstance(part, Numbers) and part.scaling:
        x = graph("Mul", graph("Sub", x, part.scaling[0]), part.scaling[1])
    return x


def _sense(graph: _Graph, encoder: ObservationEncoder, count: int) -> str:
    parts = [_encode(graph, part) for part in encoder.parts]
    if flags := count - encoder.size:
        parts.append(graph.take("mask", FLOAT, (flags,), "1 for each legal action or option"))
    x = graph("Concat", *parts, axis=1)
    return graph("Clip", graph("Where", graph("IsNaN", x), 0, x), -MAX_VALUE, MAX_VALUE)


def _layer(graph: _Graph, x: str, rows: Any, activation: str) -> str:
    """`rows` are the biases, and then the weights of each input."""
    sums = graph("Gemm", x, rows[1:], rows[0])
    if activation in ("relu", "linear"):
        return graph("Clip", sums, 0 if activation == "relu" else -MAX_VALUE, MAX_VALUE)
    return graph(activation.capitalize(), sums)


def _take_state(graph: _Graph, size: int) -> str:
    return graph.take("state", FLOAT, (size,), "zeros, or the last step's next_state")


def _give_state(graph: _Graph, values: str, size: int) -> None:
    graph.give(values, "next_state", FLOAT, (size,), "the next step's state")


def _think_in_layers(graph: _Graph, inputs: str, network: Json) -> str:
    """The state is the first layer's values and the inputs, as far as the next step reads them."""
    activations = [network["activation"]] * len(network["hidden"]) + [network["output_activation"]]
    first, *rest = zip(network["layers"], activations, strict=True)
    remembered = network["hidden"][0] if network["recurrent"] else 0
    gain = network.get("change_gain", 0)
    size = remembered + (network["inputs"] if gain else 0)
    state = _take_state(graph, size) if size else ""

    sources = [inputs]
    if remembered:
        sources.append(graph("Gather", state, _ints(range(remembered)), axis=1))
    if gain:
        before = graph("Gather", state, _ints(range(remembered, size)), axis=1)
        sources.append(graph("Clip", graph("Mul", graph("Sub", inputs, before), gain), -1, 1))
    x = _layer(graph, graph("Concat", *sources, axis=1) if size else inputs, *first)
    if size:
        kept = ([x] if remembered else []) + ([inputs] if gain else [])
        _give_state(graph, graph("Concat", *kept, axis=1), size)
    for rows, activation in rest:
        x = _layer(graph, x, rows, activation)
    return x


def _think_in_graph(graph: _Graph, x: str, network: Json) -> str:
    """Nodes of one depth make a layer, whose values join the columns of `x`."""
    first = 1 + network["inputs"]
    nodes = range(first, first + network["hidden"] + network["outputs"])
    outputs = nodes[network["hidden"] :]
    # A source is a node's number, or minus that for its value in the previous step.
    links: dict[int, dict[int, float]] = {node: {} for node in nodes}
    for source, target, weight in network["links"]:
        links[target][source if source < target else -source] = weight
    known = list(range(1, first))
    if network["recurrent"]:
        x = graph("Concat", x, _take_state(graph, len(nodes)), axis=1)
        known += [-node for node in nodes]

    def columns(sources: Any) -> str:
        places = {source: place for place, source in enumerate(known)}
        return graph("Gather", x, _ints([places[source] for source in sources]), axis=1)

    depths: dict[int, int] = {}
    layers = defaultdict(list)
    for node in nodes:
        depths[node] = 1 + max((depths.get(source, 0) for source in links[node]), default=0)
        activation = network["output_activation" if node in outputs else "activation"]
        layers[depths[node], activation].append(node)
    for (_, activation), layer in sorted(layers.items()):
        sources = sorted({source for node in layer for source in links[node]} - {0}) or [1]
        rows = [[links[node].get(source, 0) for node in layer] for source in [0, *sources]]
        x = graph("Concat", x, _layer(graph, columns(sources), rows, activation), axis=1)
        known += layer
    if network["recurrent"]:
        _give_state(graph, columns(nodes), len(nodes))
    return columns(outputs)


def _index_of_levels(graph: _Graph, outputs: str, levels: list[int]) -> str:
    digits = graph("Cast", graph("Greater", outputs, 0), to=FLOAT)
    zones = [DEAD_ZONE if count == 3 else -1 for count in levels]
    digits = graph("Where", graph("Greater", graph("Abs", outputs), zones), digits, 2)
    places = np.cumprod([1.0, *levels[:-1]])
    return graph("ReduceSum", graph("Mul", digits, places), _ints([1]))


def _columns(graph: _Graph, x: str, first: int, count: int) -> str:
    return graph("Gather", x, _ints(range(first, first + count)), axis=1)


def _stretch(graph: _Graph, outputs: str, controls: list[Json]) -> str:
    low, high = (np.array([c[key] for c in controls], np.float32) for key in ("low", "high"))
    stretched = graph("Add", graph("Mul", outputs, (high - low) / 2), (high + low) / 2)
    return graph("Min", graph("Max", stretched, low), high)


def _choose(graph: _Graph, outputs: str, mask: str | None) -> str:
    """Outputs are finite, so an illegal one never ties with a legal one."""
    if mask:
        legal = graph("Greater", mask, LEGAL_ABOVE)
        none = graph("LessOrEqual", graph("ReduceMax", mask, axes=[1]), LEGAL_ABOVE)
        outputs = graph("Where", graph("Or", legal, none), outputs, -np.inf)
    return graph("ArgMax", outputs, axis=1)


def _steer(graph: _Graph, outputs: str, inputs: str | None, agent: Json) -> str:
    """For controls with options. `inputs` end with the mask, if there is one."""
    counts = [control.get("options", 0) for control in agent["controls"]]
    parts, output, flag = [], 0, len(agent["inputs"]) - sum(counts)
    for control, count in zip(agent["controls"], counts, strict=True):
        own = _columns(graph, outputs, output, count or 1)
        if count:
            mask = inputs and _columns(graph, inputs, flag, count)
            parts.append(graph("Cast", _choose(graph, own, mask), to=FLOAT))
        else:
            parts.append(_stretch(graph, own, [control]))
        output, flag = output + (count or 1), flag + count
    return graph("Concat", *parts, axis=1)


def _decide(graph: _Graph, outputs: str, inputs: str, agent: Json) -> str:
    """The library's action: a column of floats for each control, or one for the action's index."""
    meanings, masked = agent["outputs"], inputs if agent.get("masked") else None
    if "controls" in agent:
        return _steer(graph, outputs, masked, agent)
    if not agent.get("actions"):
        return _stretch(graph, outputs, meanings)
    if isinstance(meanings[0], str):
        count = len(meanings)
        mask = masked and _columns(graph, masked, len(agent["inputs"]) - count, count)
        return graph("Cast", _choose(graph, outputs, mask), to=FLOAT)
    return _index_of_levels(graph, outputs, [meaning["levels"] for meaning in meanings])


def _give_action(graph: _Graph, action: str, decoder: ActionDecoder) -> None:
    """A tensor for each part, the last first. The mixed controls of a game in C stay together."""
    meaning, end = "as the game takes it", decoder.size
    if len(decoder.parts) > 1 and not decoder.named:
        graph.give(action, "action", FLOAT, (end,), meaning)
        return
    for part in reversed(decoder.parts):
        end -= part.size
        x = _columns(graph, action, end, part.size)
        if part.options:
            x = graph("Add", graph("Cast", x, to=INT), _ints(part.starts))
        x = graph("Reshape", x, _ints([-1, *part.shape]))
        kind = INT if part.options else FLOAT
        graph.give(x, name_of("action", part.path), kind, part.shape, meaning)


def save(agent: Json, encoder: ObservationEncoder, decoder: ActionDecoder, path: StrPath) -> None:
    graph, network = _Graph(), agent["network"]
    think = _think_in_layers if network["kind"] == "layers" else _think_in_graph
    inputs = _sense(graph, encoder, network["inputs"])
    outputs = think(graph, inputs, network)
    graph.give(outputs, "outputs", FLOAT, (network["outputs"],), agent["decision"])
    _give_action(graph, _decide(graph, outputs, inputs, agent), decoder)
    graph.proto.output.reverse()  # the action comes first

    model = helper.make_model(
        graph.proto,
        opset_imports=[helper.make_opsetid("", OPSET)],
        ir_version=IR_VERSION,
        producer_name="evocade",
        producer_version=library.evo_version().decode(),
    )
    keys = ("game", "inputs", "outputs", "actions", "controls", "masked", "decision")
    helper.set_model_props(model, {key: json.dumps(agent[key]) for key in keys if key in agent})
    onnx.save(model, os.fspath(path))
