"""The file that a proof is written to."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from pathlib import Path


@contextlib.contextmanager
def replacing(proof: str | os.PathLike[str] | None) -> Iterator[Path | None]:
    """A path to write to, which takes the place of `proof` once the query has ended or timed out."""
    if proof is None:
        yield None
        return
    if Path(proof).exists() and not Path(proof).is_file():
        yield Path(proof)
        return
    target = Path(proof).resolve()
    with tempfile.TemporaryDirectory(prefix=".dlx-", dir=target.parent) as directory:
        new = Path(directory, target.name)
        try:
            yield new
        except TimeoutError:
            new.replace(target)
            raise
        new.replace(target)
