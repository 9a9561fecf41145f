"""An upload's posts in chunks, as the library takes them. MeCab reads each chunk once."""

from functools import partial
from typing import NamedTuple

from django.db.models import QuerySet

from annotation_site.models import Post, Upload
from annotation_site.queries.pool.contexts import CONTEXT_FIELDS, contexts
from annotation_site.queries.pool.listing import Listing
from annotation_site.storage import cache
from pssa_core.corpus import CORPUS_SIZE, Contexts, Corpus
from pssa_core.learning.features import builtin_cues, word_hashes
from pssa_core.morphology import Analyzer


class Chunk(NamedTuple):
    """A run of one upload's posts. It is small enough to travel in a message."""

    upload_id: int
    folder: str  # in the cache
    first_post_id: int
    last_post_id: int
    size: int

    def cache_name(self, analyzer: Analyzer) -> str:
        return f"{self.folder}/{self.first_post_id} {analyzer.name}.npz"


def listing_of(upload: Upload) -> Listing:
    name = f"{cache.upload_folder(upload.pk, upload.cache_key)}/listing.npz"
    listing = cache.load(name, Listing.load)
    if listing is None:
        listing = Listing.of(upload)
        cache.save(name, listing.save)
    return listing


def chunks_of(upload: Upload, listing: Listing) -> list[Chunk]:
    folder = cache.upload_folder(upload.pk, upload.cache_key)
    runs = (listing.ids[start : start + CORPUS_SIZE] for start in range(0, len(listing.ids), CORPUS_SIZE))
    return [Chunk(upload.pk, folder, int(ids[0]), int(ids[-1]), len(ids)) for ids in runs]


def is_tokenized(chunk: Chunk, analyzer: Analyzer) -> bool:
    return cache.has(chunk.cache_name(analyzer))


def plain_corpus(chunk: Chunk, analyzer: Analyzer) -> Corpus:
    """Return the chunk's texts from the database, for work that needs no words."""
    corpus = Corpus(_posts(chunk).values_list("normalized", flat=True), analyzer)
    corpus.find_contexts = partial(_contexts, chunk)
    return corpus


def tokenized_corpus(chunk: Chunk, analyzer: Analyzer) -> Corpus:
    corpus = cache.load(chunk.cache_name(analyzer), Corpus.load)
    if corpus is None:
        return _tokenize(chunk, analyzer)
    corpus.find_contexts = partial(_contexts, chunk)
    return corpus


def ensure_tokenized(chunk: Chunk, analyzer: Analyzer) -> None:
    if not is_tokenized(chunk, analyzer):
        _tokenize(chunk, analyzer)


def _tokenize(chunk: Chunk, analyzer: Analyzer) -> Corpus:
    corpus = plain_corpus(chunk, analyzer)
    # Every draw needs these two, and they are saved with the corpus.
    builtin_cues().hits(corpus)
    word_hashes(corpus)
    cache.save(chunk.cache_name(analyzer), corpus.save)
    return corpus


def _posts(chunk: Chunk) -> QuerySet[Post]:
    ids = (chunk.first_post_id, chunk.last_post_id)
    return Post.objects.filter(upload=chunk.upload_id, pk__range=ids).order_by("id")


def _contexts(chunk: Chunk) -> Contexts:
    return contexts(list(_posts(chunk).values_list(*CONTEXT_FIELDS)))
