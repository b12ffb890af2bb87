"""The custom properties by which parts are known. A new kind of part is listed here."""

SEA = "island_sea"  # False while it is put away
CHUNK = "island_chunk"
GUIDE = "island_guide"
KINDS = SEA, CHUNK, GUIDE

STAMP = "island_stamp"
