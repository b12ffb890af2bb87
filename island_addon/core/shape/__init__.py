"""The island's form: coast, ridges, landforms, terraces and shore."""
