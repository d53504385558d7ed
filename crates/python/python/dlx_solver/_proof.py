"""The file that a proof is written to."""

import contextlib
import errno
import os
import stat
import tempfile
from collections.abc import Iterator
from pathlib import Path

# The permission to write, for the owner, the group or the others.
_WRITABLE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


@contextlib.contextmanager
def replacing(proof: str | os.PathLike[str] | None) -> Iterator[Path | None]:
    """A path to write to, which takes the place of `proof` once the query has ended or timed out.

    A file that is there keeps its mode, and is refused before the work if it is read-only.
    """
    if proof is None:
        yield None
        return
    # A pipe or a device is not ours to replace.
    if Path(proof).exists() and not Path(proof).is_file():
        yield Path(proof)
        return

    target = Path(proof).resolve()
    old = target.stat() if target.exists() else None
    if old is not None and not (old.st_mode & _WRITABLE and os.access(target, os.W_OK)):
        raise PermissionError(errno.EACCES, "the file for the proof is read-only", os.fspath(proof))

    with tempfile.TemporaryDirectory(prefix=".dlx-", dir=target.parent) as directory:
        new = Path(directory, target.name)
        try:
            yield new
        except TimeoutError:
            _put_in_place(new, target, old)
            raise
        _put_in_place(new, target, old)


def _put_in_place(new: Path, target: Path, old: os.stat_result | None) -> None:
    if old is not None:
        # Only some users may give a file away, and only some systems have owners.
        with contextlib.suppress(OSError, AttributeError):
            os.chown(new, old.st_uid, old.st_gid)
        new.chmod(stat.S_IMODE(old.st_mode))
    new.replace(target)
