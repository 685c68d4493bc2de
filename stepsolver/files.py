"""Writing a file so that a failure leaves what was there before."""

import os
from pathlib import Path

from stepsolver.errors import DataError, quoted


def write_file(path: Path, data: bytes) -> None:
    try:
        if path.exists() and not path.is_file():  # a device or a pipe cannot be replaced
            path.write_bytes(data)
            return
        target = path.resolve()
        spare = target.with_name(f".stepsolver-{os.getpid()}.tmp")
        try:
            spare.write_bytes(data)
            if target.exists():
                spare.chmod(target.stat().st_mode)
            spare.replace(target)
        finally:
            spare.unlink(missing_ok=True)
    except OSError as error:
        raise DataError(
            f"{quoted(str(path), most=200)} cannot be written: {error.strerror}."
        ) from None
