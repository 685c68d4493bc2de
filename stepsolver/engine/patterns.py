"""The different rows of some columns of 0s and 1s. A long table of categories has few."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import compress, count

WORD = 8  # bytes, which hold one row
MOST_MASKS = 8 * WORD
# Tables that translate a byte to one of its bits.
BIT_OF = [(b"\0" * 2**bit + b"\1" * 2**bit) * (128 >> bit) for bit in range(8)]


class Patterns:
    def __init__(self, masks: Sequence[bytes]) -> None:
        words = bytearray(WORD * len(masks[0]))
        for byte, start in enumerate(range(0, len(masks), 8)):
            words[byte::WORD] = _as_bits(masks[start : start + 8])
        places: dict[int, int] = defaultdict(count().__next__)
        self._places = list(map(places.__getitem__, memoryview(words).cast("Q")))
        distinct = array("Q", places).tobytes()
        self.count = len(places)
        # Each mask again, with a cell for each pattern in place of each row.
        self.masks = [distinct[k // 8 :: WORD].translate(BIT_OF[k % 8]) for k in range(len(masks))]

    def spread(self, values: Sequence[int]) -> Iterator[int]:
        """From a value for each pattern to one for each row."""
        return map(values.__getitem__, self._places)

    def totals(self, values: Iterable[int]) -> list[int]:
        """For each mask, the total of the values in its rows."""
        sums = [0] * self.count
        for place, value in zip(self._places, values, strict=True):
            sums[place] += value
        return [sum(compress(sums, mask)) for mask in self.masks]


def _as_bits(masks: Sequence[bytes]) -> bytes:
    """Up to eight masks, in one byte for each row."""
    total = sum(int.from_bytes(mask) << bit for bit, mask in enumerate(masks))
    return total.to_bytes(len(masks[0]))
