"""The PSSA method as a library: text, readers, prefilters, plans, models and the crowd's rules."""
