"""What users stored with commit 8bee6f9, and what its docs told them to run, must keep working.

`make_models.py` and `make_site.py` made the fixtures with that commit's code.
Their posts are the demo's, whose labels are model-labelled.
"""

from pathlib import Path

FIXTURES = Path(__file__).with_name("fixtures")
