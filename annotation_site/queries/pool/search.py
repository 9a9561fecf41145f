"""The conditions that select posts by their words or their domain.

`path` leads from the rows that are filtered to their post, as "post__" does from items.
"""

from django.db.models import Case, F, Q, TextField, Value, When
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from annotation_site.models import Project
from pssa_core.spellings import any_spelling, folded
from pssa_core.text import normalize


def containing(words: str, path: str = "") -> Q:
    """Return the condition that a post holds all of the words, whatever their width or case."""
    return Q(*(_containing_word(word, path) for word in words.split()))


def domain_of(project: Project, path: str = "") -> F | Case:
    """Return the expression for a post's domain under the project's present settings."""
    if project.domains_by == Project.DomainsBy.COLUMN:
        return F(f"{path}domain")
    pairs = project.keyword_domains.pairs if project.domains_by == Project.DomainsBy.KEYWORDS else []
    cases = [When(_holds(f"{path}normalized", word), then=Value(domain)) for domain, word in pairs]
    return Case(*cases, default=Value(""), output_field=TextField())


def _containing_word(word: str, path: str) -> Q:
    """Normalising drops 〜, shortens runs and hides addresses, so the text as written is searched too."""
    in_any_spelling = Q(**{f"{path}text__regex": any_spelling(word)})
    is_altered_by_normalising = len(normalize(word)) != len(folded(word))
    if is_altered_by_normalising:
        return in_any_spelling
    # A regular expression is slow, and Japanese words seldom need one.
    as_written = in_any_spelling if folded(word).isascii() else _holds(f"{path}text", word)
    return _holds(f"{path}normalized", normalize(word)) | as_written


def _holds(field: str, part: str) -> Q:
    """This avoids LIKE, which ignores case on SQLite but not on PostgreSQL."""
    return Q(GreaterThan(StrIndex(field, Value(part)), 0))
