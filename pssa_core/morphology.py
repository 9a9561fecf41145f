"""Morphemes from MeCab."""

import threading
from pathlib import Path
from typing import NamedTuple

import ipadic
import MeCab

from pssa_core.errors import InputError, gettext_noop
from pssa_core.text import storable


class Morpheme(NamedTuple):
    surface: str
    base: str
    part_of_speech: str  # IPADIC's first two levels, such as 名詞-副詞可能


class Analyzer:
    """MeCab with IPADIC, or with a built dictionary in its layout, such as NEologd."""

    def __init__(self, dictionary_folder: str | Path | None = None) -> None:
        self._folder = Path(dictionary_folder or ipadic.DICDIR)
        # A Tagger shared by threads corrupts its results.
        self._local = threading.local()

    def morphemes(self, text: str) -> list[Morpheme]:
        found = []
        for line in self._tagger().parse(storable(text)).split("\n")[:-2]:
            surface, _, features = line.partition("\t")
            fields = features.split(",")
            base = surface if fields[6] == "*" else fields[6]
            found.append(Morpheme(surface, base, f"{fields[0]}-{fields[1]}"))
        return found

    def _tagger(self) -> MeCab.Tagger:
        if not hasattr(self._local, "tagger"):
            if not (self._folder / "sys.dic").is_file():
                raise InputError(
                    gettext_noop("%(folder)s is not a built MeCab dictionary: it has no sys.dic."),
                    folder=str(self._folder),
                )
            settings = Path(ipadic.DICDIR, "mecabrc")
            self._local.tagger = MeCab.Tagger(f'-r "{settings.as_posix()}" -d "{self._folder.as_posix()}"')
        return self._local.tagger
