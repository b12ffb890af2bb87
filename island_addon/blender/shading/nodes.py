"""Builds node trees from expressions, and lays them out for reading."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import bpy

COLUMN, GAP = 190, 26
SOCKETS = {"float": "NodeSocketFloat", "vector": "NodeSocketVector", "color": "NodeSocketColor"}
SOCKETS |= {"shader": "NodeSocketShader", "geometry": "NodeSocketGeometry"}
FOLDED = {"MATH", "VECT_MATH", "SEPXYZ", "COMBXYZ"}


class Wire:
    """A node's output. Arithmetic on it adds the nodes that do that, for numbers or for vectors and colours."""

    def __init__(self, tree: "Tree", socket: Any) -> None:
        self.tree, self.socket = tree, socket

    def __add__(self, other: Any) -> "Wire":
        return self.tree.math("ADD", self, other)

    def __sub__(self, other: Any) -> "Wire":
        return self.tree.math("SUBTRACT", self, other)

    def __rsub__(self, other: Any) -> "Wire":
        return self.tree.math("SUBTRACT", other, self)

    def __mul__(self, other: Any) -> "Wire":
        return self.tree.math("MULTIPLY", self, other)

    def __truediv__(self, other: Any) -> "Wire":
        return self.tree.math("DIVIDE", self, other)

    def __rtruediv__(self, other: Any) -> "Wire":
        return self.tree.math("DIVIDE", other, self)

    def __pow__(self, other: Any) -> "Wire":
        return self.tree.math("POWER", self, other)

    def __rpow__(self, other: Any) -> "Wire":
        return self.tree.math("POWER", other, self)

    __radd__, __rmul__ = __add__, __mul__

    def at_least(self, other: Any) -> "Wire":
        return self.tree.math("MAXIMUM", self, other)

    def at_most(self, other: Any) -> "Wire":
        return self.tree.math("MINIMUM", self, other)

    def ramp(self, low: Any, high: Any, start: Any = 0, end: Any = 1) -> "Wire":
        """`start` at low, `end` at high, and level beyond them."""
        return self.tree.add("ShaderNodeMapRange", dict(enumerate((self, low, high, start, end))))[0]

    def mix(self, start: Any, end: Any) -> "Wire":
        """Between two colours, vectors, numbers or shaders, by this share."""
        if any(isinstance(each, Wire) and each.socket.type == "SHADER" for each in (start, end)):
            return self.tree.add("ShaderNodeMixShader", {0: self, 1: start, 2: end})[0]
        if not any(map(_is_vector, (start, end))):
            return self.ramp(0, 1, start, end)
        return self.tree.add("ShaderNodeMix", {0: self, 4: start, 5: end}, data_type="VECTOR")[1]

    def dot(self, other: Any) -> "Wire":
        return self.tree.add("ShaderNodeVectorMath", {0: self, 1: other}, operation="DOT_PRODUCT")[1]

    def length(self) -> "Wire":
        return self.tree.add("ShaderNodeVectorMath", {0: self}, operation="LENGTH")[1]

    def unit(self) -> "Wire":
        return self.tree.math("NORMALIZE", self)

    def split(self) -> "tuple[Wire, Wire, Wire]":
        parts = self.tree.add("ShaderNodeSeparateXYZ", {0: self})
        return parts[0], parts[1], parts[2]


class Outputs:
    def __init__(self, tree: "Tree", node: Any) -> None:
        self.tree, self.node = tree, node

    def __getitem__(self, key: int | str) -> Wire:
        return Wire(self.tree, self.node.outputs[key])


def _is_vector(value: Any) -> bool:
    return isinstance(value, tuple) or (isinstance(value, Wire) and value.socket.type in {"VECTOR", "RGBA"})


def _fitted(socket: Any, value: Any) -> Any:
    if socket.type not in {"VECTOR", "RGBA"}:
        return value
    triple = value if isinstance(value, tuple) else (value,) * 3
    return (*triple[:3], 1) if socket.type == "RGBA" else triple


class Tree:
    def __init__(self, tree: Any, keep: bool = False) -> None:
        self.tree = tree
        self._title = ""
        self._made: list[tuple[Any, str, list[Any]]] = []  # each node, its frame's title and the nodes that it reads
        if not keep:
            tree.nodes.clear()

    @classmethod
    def of(cls, owner: Any) -> Any:
        """The emptied tree of a material or a world."""
        if owner.node_tree is None:
            owner.use_nodes = True
        return cls(owner.node_tree)

    def add(self, kind: str, inputs: Mapping[Any, Any] | None = None, **properties: Any) -> Outputs:
        """Inputs are values or wires, by name or position."""
        node = self.tree.nodes.new(kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            if isinstance(value, Wire):
                self.tree.links.new(value.socket, node.inputs[key])
            else:
                node.inputs[key].default_value = _fitted(node.inputs[key], value)
        sources = [each.socket.node for each in (inputs or {}).values() if isinstance(each, Wire)]
        self._made.append((node, self._title, sources))
        return Outputs(self, node)

    def math(self, operation: str, *operands: Any) -> Wire:
        kind = "ShaderNodeVectorMath" if any(map(_is_vector, operands)) else "ShaderNodeMath"
        return self.add(kind, dict(enumerate(operands)), operation=operation)[0]

    def vector(self, *parts: Any) -> Wire:
        return self.add("ShaderNodeCombineXYZ", dict(enumerate(parts)))[0]

    def use(self, group: Any, inputs: Mapping[Any, Any] | None = None, **properties: Any) -> Outputs:
        return self.add("ShaderNodeGroup", inputs, node_tree=group, width=170, **properties)

    def inputs(self, **kinds: str) -> Outputs:
        """Declares a group's inputs. An underscore in a name is a space."""
        for name, kind in kinds.items():
            self.tree.interface.new_socket(name.replace("_", " "), in_out="INPUT", socket_type=SOCKETS[kind])
        return self.add("NodeGroupInput")

    def outputs(self, **wires: Wire) -> None:
        """Ends a group."""
        kinds = {"VALUE": "float", "RGBA": "color"}
        for name, wire in wires.items():
            socket_type = SOCKETS[kinds.get(wire.socket.type, wire.socket.type.lower())]
            self.tree.interface.new_socket(name.replace("_", " "), in_out="OUTPUT", socket_type=socket_type)
        self.add("NodeGroupOutput", dict(enumerate(wires.values())))
        self.lay_out()

    @contextmanager
    def frame(self, title: str) -> Iterator[None]:
        self._title = title
        yield
        self._title = ""

    def lay_out(self) -> None:
        """Frames run from left to right in the order in which they were made, and so does the data within each."""
        runs: list[tuple[str, list[tuple[Any, list[Any]]]]] = []
        for node, title, sources in self._made:
            if not runs or runs[-1][0] != title:
                runs.append((title, []))
            runs[-1][1].append((node, sources))
        right, places = 0, {}
        for title, members in runs:
            frame = self.tree.nodes.new("NodeFrame") if title else None
            columns: dict[Any, int] = defaultdict(int)
            for node, sources in reversed(members):  # each was added after its sources
                for source in sources:
                    columns[source] = max(columns[source], columns[node] + 1)
            right += COLUMN * (1 + max(columns[node] for node, _ in members)) + 100
            depths: Counter[int] = Counter()
            for node, _ in members:
                places[node] = right - COLUMN * columns[node], -depths[columns[node]]
                depths[columns[node]] += _height(node) + GAP
                if frame:
                    node.parent = frame
            if frame:
                frame.label = title
        # Set one by one, each would have Blender go through the whole tree.
        nodes = self.tree.nodes
        nodes.foreach_set("location", [each for node in nodes for each in places.get(node, (0, 0))])
        nodes.foreach_set("hide", [node.type in FOLDED for node in nodes])


def _height(node: bpy.types.Node) -> int:
    """Blender knows it only once the node is drawn."""
    return 30 if node.type in FOLDED else 110 + 22 * sum(each.enabled for each in (*node.inputs, *node.outputs))
