"""The registry of the kinds of job."""

from enum import Enum, StrEnum, auto
from typing import Self

from annotation_site.celery import BERT_QUEUE, BULK_QUEUE, LOOP_QUEUE, MODEL_QUEUE


class PoolUse(Enum):
    """What a kind of job needs of its project's posts."""

    NONE = auto()
    READS = auto()  # It starts again when posts are removed.
    IN_TURN = auto()  # It must find the posts as the last such job left them.


class Kind(StrEnum):
    """Each line has the stored name, the module in `handlers/`, the queue, and the use of the pool."""

    IMPORT = "import", "import_file", BULK_QUEUE, PoolUse.IN_TURN
    UNDO = "undo", "undo_upload", BULK_QUEUE, PoolUse.IN_TURN
    PREVIEW_ERASURE = "find", "preview_erasure", BULK_QUEUE, PoolUse.IN_TURN
    ERASE = "remove", "erase_posts", BULK_QUEUE, PoolUse.IN_TURN
    DELETE = "delete", "delete_project", BULK_QUEUE, PoolUse.NONE
    TOKENIZE = "analyse", "tokenize_pool", BULK_QUEUE, PoolUse.READS
    PREVIEW = "preview", "preview_plan", BULK_QUEUE, PoolUse.READS
    DRAW = "draw", "draw_block", LOOP_QUEUE, PoolUse.READS
    ENCODE = "encode", "encode_pool", BERT_QUEUE, PoolUse.READS
    IMITATE = "imitate", "imitate_dictionary", BERT_QUEUE, PoolUse.READS
    TRAIN = "train", "train_model", MODEL_QUEUE, PoolUse.READS
    APPLY = "apply", "apply_model", MODEL_QUEUE, PoolUse.READS
    LABEL_FILE = "label_file", "label_file", MODEL_QUEUE, PoolUse.NONE
    EXPERIMENT = "experiment", "run_experiments", MODEL_QUEUE, PoolUse.NONE

    handler: str
    queue: str
    pool_use: PoolUse

    def __new__(cls, name: str, *details: object) -> Self:
        kind = str.__new__(cls, name)
        kind._value_ = name
        return kind

    def __init__(
        self, name: str, handler: str = "", queue: str = "", pool_use: PoolUse = PoolUse.NONE
    ) -> None:
        self.handler = handler
        self.queue = queue
        self.pool_use = pool_use


def kinds_with(pool_use: PoolUse) -> list[Kind]:
    return [kind for kind in Kind if kind.pool_use == pool_use]
