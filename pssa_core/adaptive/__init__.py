"""The adaptive plan: a prefilter that learns from each block."""
