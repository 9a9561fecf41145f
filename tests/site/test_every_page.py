import pytest

from annotation_site.actions.projects.templates import TEMPLATES
from tests.support.pages import open_every_page_in_every_state


@pytest.mark.parametrize("template", sorted(set(TEMPLATES) - {"bert"}))  # That one is in tests/bert/.
def test_every_page_opens_in_every_state(client, template):
    open_every_page_in_every_state(client, template)
