"""Finds the affine transform that moved a whole mesh, even where parts of it were also sculpted."""

import numpy as np

from ..engine.seeds import stream
from ..raster.grid import Field, Mask, Reals

SAMPLE = 512
TRIALS = 512
FEWEST_HEIGHTS = 12  # so many different heights do not fit one transform by chance
ROUNDING = 1e-6  # of float32 coordinates after a few products, against the largest of them


def transformed(matrix: Reals, points: Field | Reals) -> Reals:
    moved: Reals = np.einsum("ij,pj->pi", matrix[:3, :3], points) + matrix[:3, 3]
    return moved


def coincide(first: Field | Reals, second: Field | Reals, slack: float = 4) -> Mask:
    """Point by point, but for rounding."""
    close: Mask = np.abs(first - second).max(-1) <= slack * ROUNDING * max(np.abs(first).max(), np.abs(second).max())
    return close


def whole_transform(before: Field, after: Field) -> Reals | None:
    """The 4 × 4 matrix, by random sample consensus (Fischler and Bolles 1981). None if the mesh did not move as one.

    What the points leave open, such as the vertical scale of a level sheet, stays as in the identity.
    """
    random = stream(0, "affine")
    chosen = random.choice(len(before), min(SAMPLE, len(before)), replace=False)
    old, new = before[chosen].astype(np.float64), after[chosen].astype(np.float64)
    if not np.isfinite(new).all() or (still := coincide(old, new)).all():
        return None
    matrix = _fitted(old, new)
    if not (fits := coincide(transformed(matrix, old), new)).all():
        # A level sea floor fits many transforms, so each height has one vote, however many vertices share it.
        _, height, counts = np.unique(old[:, 2], return_inverse=True, return_counts=True)
        votes = 1 / counts[height]
        trials = random.choice(len(old), (TRIALS, 4), p=(votes + 0.02) / (votes + 0.02).sum())
        guesses = _fitted(old[trials], new[trials])
        misses = np.abs(np.einsum("tij,pj->tpi", guesses[:, :3, :3], old) + guesses[:, None, :3, 3] - new).max(-1)
        agreeing = misses < 8 * ROUNDING * np.abs(new).max()
        if not (fits := agreeing[(agreeing * votes).sum(1).argmax()]).any():
            return None
        matrix = _fitted(old[fits], new[fits])
        fits = coincide(transformed(matrix, old), new)
        if votes[fits].sum() < min(FEWEST_HEIGHTS, len(counts) / 2):
            return None
    # A vertex that stayed where the transform would have moved it shows an edit of only some.
    if (still & ~fits).any() or still[fits].all() or np.linalg.cond(matrix[:3, :3]) > 1e5:
        return None
    tidy = np.where(np.abs(matrix - matrix.round(3)) < 2e-5, matrix.round(3), matrix)
    return tidy if coincide(transformed(tidy, old), new)[fits].all() else matrix


def undone(matrix: Reals, before: Field, after: Field) -> Field:
    """Vertices that only the transform moved come back to the bit."""
    back = transformed(np.linalg.inv(matrix), after).astype(np.float32)
    return np.where(coincide(transformed(matrix, before), after, 8)[:, None], before, back)


def _fitted(old: Reals, new: Reals) -> Reals:
    """Least squares over the points of the last axis but one."""
    centre, shifts = old.mean(-2, keepdims=True), new - old
    drift = shifts.mean(-2, keepdims=True)
    strain = np.linalg.pinv(old - centre, 1e-6) @ (shifts - drift)
    matrix = np.tile(np.eye(4), (*old.shape[:-2], 1, 1))
    matrix[..., :3, :3] += strain.swapaxes(-1, -2)
    matrix[..., :3, 3] = (drift - centre @ strain)[..., 0, :]
    return matrix
