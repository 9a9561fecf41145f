"""Split texts into morphemes with MeCab."""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from typing import NamedTuple

import ipadic
import MeCab
import numpy as np
from numpy.typing import NDArray

from pssa_core.errors import InputError, gettext_noop
from pssa_core.text import storable


class Morpheme(NamedTuple):
    surface: str
    base: str
    part_of_speech: str  # IPADIC's first two levels, such as 名詞-副詞可能
    inflection: str  # such as 連用形 or 命令ｅ; "*" for a word that has none

    def has_letters(self) -> bool:
        """Return whether it holds a letter or a digit, which punctuation and symbols do not."""
        return any(map(str.isalnum, self.surface))


END = Morpheme("", "", "文末-*", "*")


@dataclass(frozen=True)
class Words:
    """This holds the morphemes of many texts in one array, so that rules run on all of them at once."""

    find_vocabulary: Callable[[], Iterable[Morpheme]]  # A function, since scoring a saved corpus needs none.
    ids: NDArray[np.int32]  # into the vocabulary; END follows each text

    @cached_property
    def vocabulary(self) -> list[Morpheme]:
        return [END, *self.find_vocabulary()]

    @cached_property
    def bounds(self) -> NDArray[np.intp]:
        """Text i is ids[bounds[i]:bounds[i + 1]], its END included."""
        return np.concatenate([[0], np.flatnonzero(self.ids == 0) + 1])

    def places(self, index: int, text: str) -> list[tuple[int, int]]:
        """Return the characters at which each word of that text starts and ends."""
        found = []
        end = 0
        for number in self.ids[self.bounds[index] : self.bounds[index + 1]].tolist():
            surface = self.vocabulary[number].surface
            start = text.find(surface, end)
            end = start + len(surface)
            found.append((start, end))
        return found

    def surfaces(self, is_wanted: Callable[[Morpheme], bool]) -> list[list[str]]:
        """Return the wanted words of each text, as they are written."""
        wanted = [word.surface if is_wanted(word) else "" for word in self.vocabulary]
        texts = np.split(self.ids, self.bounds[1:-1])
        return [[wanted[number] for number in ids.tolist() if wanted[number]] for ids in texts]

    def text_at(self, positions: NDArray[np.intp]) -> NDArray[np.intp]:
        """Return the text that each of these positions in `ids` belongs to."""
        return np.searchsorted(self.bounds, positions, side="right") - 1


class Analyzer:
    """This runs MeCab with IPADIC, or with a built dictionary in its layout, such as NEologd."""

    def __init__(self, dictionary_folder: str | Path | None = None) -> None:
        self._folder = Path(dictionary_folder or ipadic.DICDIR)
        # A Tagger shared by threads corrupts its results.
        self._local = threading.local()

    def __reduce__(self) -> tuple[type["Analyzer"], tuple[Path]]:
        return Analyzer, (self._folder,)

    @cached_property
    def name(self) -> str:
        """The name tells dictionaries apart, wherever they are installed."""
        return f"{self._tagger().dictionary_info().size} words"

    def morphemes(self, text: str) -> list[Morpheme]:
        return list(map(_morpheme, self._lines(text)[:-1]))

    def words(self, texts: Iterable[str]) -> Words:
        # Each new line of MeCab's output gets the next number, so only distinct lines are ever parsed.
        numbers = defaultdict(count(1).__next__, EOS=0)
        ids: list[int] = []
        for text in texts:
            ids += map(numbers.__getitem__, self._lines(text))
        distinct_lines = list(numbers)[1:]
        return Words(partial(map, _morpheme, distinct_lines), np.array(ids, np.int32))

    def _lines(self, text: str) -> list[str]:
        """Return MeCab's output: a line for each morpheme, and then EOS."""
        lines: list[str] = self._tagger().parse(storable(text)).split("\n")
        return lines[:-1]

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


def _morpheme(line: str) -> Morpheme:
    surface, _, features = line.partition("\t")
    part, subpart, _, _, _, inflection, base = features.split(",")[:7]
    return Morpheme(surface, surface if base == "*" else base, f"{part}-{subpart}", inflection)
