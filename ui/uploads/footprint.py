"""The memory that an object keeps alive."""

import gc
import sys
from concurrent.futures import Executor
from threading import Thread
from types import BuiltinFunctionType, FrameType, FunctionType, ModuleType

import numpy as np
import pyarrow as pa

LARGE = 2**14
# Through these, everything in the process could be reached.
OUTSIDE = type, ModuleType, FrameType, BuiltinFunctionType, Thread, Executor
# These know their size. A pandas object would count its arrays, which may be another's too.
PLAIN = str, bytes, int, float, list, tuple, dict, set, frozenset, pa.Array, pa.ChunkedArray
OBJECT_BYTES = 64

Footprint = dict[int, int]


def footprint(root: object) -> Footprint:
    """Bytes, by the id of each large part, so that a union counts a shared part once.

    The small parts are summed under the root's id.
    """
    parts, small = Footprint(), 0
    seen, waiting = {id(root): root}, [root]
    while waiting:
        size, held = _own(part := waiting.pop())
        if size >= LARGE and part is not root:
            parts[id(part)] = size
        else:
            small += size
        for each in held:
            if id(each) not in seen and not isinstance(each, OUTSIDE):
                seen[id(each)] = each
                waiting.append(each)
    return parts | {id(root): small}


def _own(part: object) -> tuple[int, list[object]]:
    """An object's own bytes, and the objects that it holds."""
    if isinstance(part, np.ndarray):
        if isinstance(part.base, np.ndarray):
            return OBJECT_BYTES, [part.base]
        return OBJECT_BYTES + part.nbytes, part.ravel().tolist() if part.dtype == object else []
    if isinstance(part, FunctionType):
        is_made_in_a_call = "<locals>" in part.__qualname__
        return OBJECT_BYTES, [part.__closure__] * is_made_in_a_call
    size = sys.getsizeof(part) if isinstance(part, PLAIN) else OBJECT_BYTES
    return size, gc.get_referents(part)
