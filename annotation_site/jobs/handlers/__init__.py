"""Each module here does one kind of job. `jobs/kinds.py` lists them."""
