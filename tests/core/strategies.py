from hypothesis import strategies as st

from island_addon import Settings
from island_addon.core.params.schema import Kind, walk


def _ends(parameter):
    if parameter.kind is Kind.CHOICE:
        return st.sampled_from([key for key, _ in parameter.choices if key not in {"HEIGHTMAP", "FRACTIONAL_BROWNIAN"}])
    if parameter.kind is Kind.SWITCH:
        return st.booleans()
    if parameter.kind is Kind.COLOR:
        return st.sampled_from([(0, 0, 0), (1, 1, 1)])
    return st.sampled_from([parameter.default, parameter.low, parameter.high])


def _embeddable(values):
    """A tile is too small for the widest circulant hills, and says so."""
    return values | {"detail.correlation_length": 0.09} if values["plain.tile"] else values


extreme_settings = (
    st.fixed_dictionaries(
        {path: _ends(parameter) for path, parameter in walk(Settings)}
        | {"seed": st.integers(0, 2**31 - 1), "resolution": st.sampled_from([8, 9, 33, 128, 129, 161])}
    )
    .map(_embeddable)
    .map(Settings().updated)
)
