"""The fastest spellings of two things that the kernels do all the time."""

from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from .grid import Index

Number = TypeVar("Number", bound=np.generic)
_TAKE_IS_SLOW = np.lib.NumpyVersion(np.__version__) < "1.26.0"


def gather(values: NDArray[Number], indices: NDArray[np.integer]) -> NDArray[Number]:
    """The values at flat indices, which must be in range."""
    result: NDArray[Number] = values.ravel()[indices] if _TAKE_IS_SLOW else values.take(indices, None, None, "wrap")
    return result


def indices_of(mask: NDArray[Any]) -> Index:
    result: Index = mask.ravel().nonzero()[0]
    return result
