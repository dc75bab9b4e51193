"""The seeded generator, which gives the same results in every SDK."""

import builtins
import hmac
from collections.abc import MutableSequence, Sequence
from operator import index

SEED_LENGTH = 32


class Stream:
    """One named sequence of random bytes. A guest gets it from `Context.stream`."""

    def __init__(self, seed: builtins.bytes, name: str) -> None:
        if len(seed) != SEED_LENGTH:
            raise ValueError(f"a seed has {SEED_LENGTH} bytes")
        self._prefix = hmac.new(seed, name.encode(), "sha256")
        self._blocks = 0
        self._unread = bytearray()

    def bytes(self, count: int) -> builtins.bytes:
        """The next `count` bytes."""
        if index(count) < 0:
            raise ValueError("bytes needs a count of at least 0")
        while len(self._unread) < count:
            block = self._prefix.copy()
            block.update(self._blocks.to_bytes(8))
            self._unread += block.digest()
            self._blocks += 1
        drawn = builtins.bytes(self._unread[:count])
        del self._unread[:count]
        return drawn

    def below(self, bound: int) -> int:
        """A number from 0 to `bound - 1`, each as likely as any other."""
        if index(bound) < 1:
            raise ValueError("below needs a bound of at least 1")
        bits = (bound - 1).bit_length()
        while True:
            candidate = int.from_bytes(self.bytes((bits + 7) // 8)) & ((1 << bits) - 1)
            if candidate < bound:
                return candidate

    def integer(self, min: int, max: int) -> int:
        """A number from `min` to `max`, both included."""
        if index(min) > index(max):
            raise ValueError("integer needs a min that is at most its max")
        return min + self.below(max - min + 1)

    def choice[T](self, items: Sequence[T]) -> T:
        """One of the items."""
        if not items:
            raise ValueError("choice needs at least one item")
        return items[self.below(len(items))]

    def shuffle[T](self, items: MutableSequence[T]) -> None:
        """Reorders the items in place."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
