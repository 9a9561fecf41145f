"""MeCab, with the dictionary that this site is set to use."""

from django.conf import settings

from pssa_core.morphology import Analyzer


def site_analyzer() -> Analyzer:
    return Analyzer(settings.MECAB_DICTIONARY)
