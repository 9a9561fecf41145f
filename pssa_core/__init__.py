"""The PSSA method as a library: text, readers, prefilters, sampling, consensus and stopping."""
