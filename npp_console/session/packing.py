"""A deep copy in a fraction of the memory, so that a long session can keep thousands of them."""

import pickle
import zlib
from typing import cast

_QUICKEST = 1


class Packed[Content]:
    """The bytes never leave the process that made them."""

    def __init__(self, content: Content) -> None:
        self._bytes = zlib.compress(pickle.dumps(content), _QUICKEST)

    def unpacked(self) -> Content:
        return cast(Content, pickle.loads(zlib.decompress(self._bytes)))
