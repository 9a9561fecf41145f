"""Widgets for text of several lines, and for lists that are typed as text."""

import re
from typing import Any

from django import forms

from pssa_core.patterns import typed_patterns

_COMMAS = re.compile("[,，、､]")


class Lines(forms.Textarea):
    def __init__(self, rows: int) -> None:
        super().__init__({"rows": rows})

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Any:
        """Browsers send every line break as two characters, which would make each save a change."""
        text = super().value_from_datadict(data, files, name)
        return text and text.replace("\r\n", "\n")


class PatternLines(Lines):
    def __init__(self) -> None:
        super().__init__(rows=3)

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return typed_patterns(data.get(name, ""))

    def format_value(self, value: Any) -> str:
        return "\n".join(value or [])


class WordsWithCommas(forms.TextInput):
    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        words = [word.strip() for word in _COMMAS.split(data.get(name, ""))]
        return [word for word in words if word]

    def format_value(self, value: Any) -> str | None:
        return "、".join(value) if value else None
