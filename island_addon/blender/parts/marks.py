"""The custom properties by which parts are known. A new kind of part is listed here."""

SEA = "island_sea"  # False while it is put away
FRESH_WATER = "island_fresh_water"  # the same
CHUNK = "island_chunk"
GUIDE = "island_guide"
KINDS = SEA, FRESH_WATER, CHUNK, GUIDE

STAMP = "island_stamp"
