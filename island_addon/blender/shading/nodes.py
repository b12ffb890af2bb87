"""Builds node trees from nested calls, and lays them out for reading."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import bpy


class Tree:
    def __init__(self, tree: Any, keep: bool = False) -> None:
        self._tree = tree
        if not keep:
            tree.nodes.clear()

    @staticmethod
    def of(owner: Any) -> "Tree":
        """The emptied tree of a material or a world."""
        if owner.node_tree is None:
            owner.use_nodes = True
        return Tree(owner.node_tree)

    def add(self, kind: str, inputs: Mapping[Any, Any] | None = None, **properties: Any) -> Any:
        """Inputs are values or sockets, by name or position. Returns the node's outputs."""
        node = self._tree.nodes.new(kind)
        for name, value in properties.items():
            setattr(node, name, value)
        for key, value in (inputs or {}).items():
            if isinstance(value, bpy.types.NodeSocket):
                self._tree.links.new(value, node.inputs[key])
            else:
                node.inputs[key].default_value = value
        return node.outputs

    def math(self, operation: str, *operands: Any) -> Any:
        return self.add("ShaderNodeMath", dict(enumerate(operands)), operation=operation)[0]

    def map_range(self, value: Any, source: tuple[Any, Any], target: tuple[Any, Any] = (0, 1)) -> Any:
        return self.add("ShaderNodeMapRange", dict(enumerate((value, *source, *target))))[0]

    def finish(self, kind: str, result: Any) -> None:
        self.add(kind, {0: result})
        # Nodes were added after their inputs, so one pass backwards finds each one's column.
        columns: dict[str, int] = {}
        rows: Counter[int] = Counter()
        for node in reversed(self._tree.nodes[:]):
            readers = [link.to_node.name for link in self._tree.links if link.from_node == node]
            columns[node.name] = column = max((columns[name] + 1 for name in readers), default=0)
            node.location = -280 * column, -330 * rows[column]
            rows[column] += 1
