"""The PSSA web site: one Django app."""
