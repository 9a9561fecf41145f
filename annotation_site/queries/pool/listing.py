"""What every draw needs to know of an upload's posts, in a form that the cache can keep."""

from typing import IO, NamedTuple

import numpy as np
import orjson
from numpy.typing import NDArray

from annotation_site.models import Upload
from annotation_site.queries.batches import in_batches


class Listing(NamedTuple):
    """It holds the posts' ids and domains, in the order of the ids."""

    ids: NDArray[np.int64]
    domain_numbers: NDArray[np.int32]
    domain_names: list[str]

    @classmethod
    def of(cls, upload: Upload) -> "Listing":
        numbers: dict[str, int] = {}
        batches = [
            np.array([(pk, numbers.setdefault(domain, len(numbers))) for pk, domain in batch])
            for batch in in_batches(upload.posts.all(), "domain")
        ]
        ids, domain_numbers = np.concatenate([np.empty((0, 2), np.int64), *batches]).T
        return cls(ids.copy(), domain_numbers.astype(np.int32), list(numbers))

    @classmethod
    def load(cls, file: IO[bytes]) -> "Listing":
        arrays = np.load(file)
        return cls(arrays["ids"], arrays["numbers"], orjson.loads(arrays["names"].data))

    def save(self, file: IO[bytes]) -> None:
        names = np.frombuffer(orjson.dumps(self.domain_names), np.uint8)
        np.savez(file, ids=self.ids, numbers=self.domain_numbers, names=names)

    @property
    def domains(self) -> list[str]:
        return list(map(self.domain_names.__getitem__, self.domain_numbers.tolist()))
