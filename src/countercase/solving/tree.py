"""Monte Carlo tree search over plain data. It knows nothing of models, and a reward can be revised afterwards."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from math import log, sqrt

ROOT = 0


@dataclass
class Node:
    step: str
    parent: int | None
    prior: float = 1.0
    children: list[int] = field(default_factory=list)
    visits: int = 0
    reward: float | None = None
    """What its own simulation returned, as last revised."""
    value: float = 0.0
    """The best reward of this node and of those below it."""


@dataclass
class Tree:
    """Nodes are known by their index, so a tree is saved and reported as it is."""

    nodes: list[Node] = field(default_factory=lambda: [Node("", None)])

    def select(self, exploration: float, width: int = 1) -> int:
        """Follow the most promising children down to a node that has fewer than `width` of them."""
        index = ROOT
        while len(children := self.nodes[index].children) >= width:
            index = max(children, key=lambda child: (self.promise(child, exploration), self.nodes[child].prior))
        return index

    def promise(self, index: int, exploration: float) -> float:
        """RethinkMCTS's upper confidence bound for a node other than the root."""
        node = self.nodes[index]
        assert node.parent is not None
        visits = self.nodes[node.parent].visits
        weight = log((visits + 11) / 10) + exploration
        return node.value + weight * node.prior * sqrt(log(visits)) / (1 + node.visits)

    def grow(self, parent: int, step: str, prior: float, reward: float) -> int:
        """Add a simulated child, and back its reward up."""
        index = len(self.nodes)
        self.nodes.append(Node(step, parent, prior))
        self.nodes[parent].children.append(index)
        for node in self._upwards(index):
            node.visits += 1
        self.revise(index, reward)
        return index

    def revise(self, index: int, reward: float) -> None:
        """Replace a node's reward. Values above it are worked out afresh, so they can fall as well as rise."""
        self.nodes[index].reward = reward
        for node in self._upwards(index):
            own = [] if node.reward is None else [node.reward]
            node.value = max(own + [self.nodes[child].value for child in node.children])

    def steps(self, index: int) -> list[str]:
        """The steps that lead from the root to this node."""
        return [node.step for node in self._upwards(index) if node.parent is not None][::-1]

    def _upwards(self, index: int | None) -> Iterator[Node]:
        while index is not None:
            yield self.nodes[index]
            index = self.nodes[index].parent
