"""Where a training run lives: its output folder, its device and its checkpoint."""

import hashlib
import itertools
import pickle
import weakref
from contextlib import suppress
from pathlib import Path
from typing import Any

import torch

from cws.errors import InputError
from cws.files.reading import StrPath
from cws.files.writing import atomic_file, require_unused

CHECKPOINT_FILE = "checkpoint.pt"
_DEFAULT_FOLDER = "cws-model"


class Run:
    """Checks the folder and the device at once, so that mistakes surface before any work.

    Without `output`, a run takes the first free one of cws-model, cws-model-2 and so on, or
    resumes the one among them that was interrupted last.
    """

    def __init__(self, output: StrPath | None, *, device: str = "cpu", resume: bool = False):
        self.device = find_device(device)
        self.folder = Path(output) if output is not None else _default_folder(resume)
        self._checkpoint = self.folder / CHECKPOINT_FILE
        self._fingerprint = hashlib.sha256()
        for draft in self.folder.glob(f".{CHECKPOINT_FILE}.*.part") if resume else ():
            draft.unlink()  # Left by a kill.
        if self._checkpoint.exists():
            if not resume:
                raise InputError(
                    f"{self.folder} holds an interrupted run; pass --resume, or another --output"
                )
        else:
            # Resuming a run that died before its first checkpoint simply starts it.
            require_unused(self.folder)
        if not self.folder.exists():
            # Making it now keeps a second run from choosing it, and shows that it can be written.
            self.folder.mkdir(parents=True)
            weakref.finalize(self, _remove_if_empty, self.folder.resolve())

    def depends_on(self, *parts: Any) -> None:
        """Name the recipe and the data (as buffers or by repr), which a resumed run must share."""
        for part in parts:
            self._fingerprint.update(
                part if isinstance(part, bytes | memoryview) else repr(part).encode()
            )

    def save_checkpoint(self, state: dict[str, Any]) -> None:
        self.folder.mkdir(parents=True, exist_ok=True)
        with atomic_file(self._checkpoint) as stream:
            torch.save({**state, "fingerprint": self._fingerprint.hexdigest()}, stream)

    def load_checkpoint(self) -> dict[str, Any] | None:
        if not self._checkpoint.exists():
            return None
        try:
            state = torch.load(self._checkpoint, map_location="cpu", weights_only=True)
        except (RuntimeError, EOFError, pickle.UnpicklingError) as error:
            raise InputError(f"{self._checkpoint} is damaged; remove it to start again") from error
        if state["fingerprint"] != self._fingerprint.hexdigest():
            raise InputError(
                f"the run in {self.folder} had other options or data; "
                "repeat its command with --resume, or choose another --output"
            )
        return state

    def finish(self) -> None:
        """Call once the model is saved."""
        self._checkpoint.unlink(missing_ok=True)


def find_device(name: str) -> torch.device:
    try:
        device = torch.device(name)
        torch.zeros(1, device=device).item()
    except (RuntimeError, AssertionError, ImportError) as error:
        cause = str(error).splitlines()[0].split(". ")[0]
        raise InputError(f"cannot use device {name!r} ({cause}); try --device cpu") from error
    return device


def _remove_if_empty(folder: Path) -> None:
    with suppress(OSError):
        folder.rmdir()


def _default_folder(resume: bool) -> Path:
    if resume:
        checkpoints = list(Path().glob(f"{_DEFAULT_FOLDER}*/{CHECKPOINT_FILE}"))
        if not checkpoints:
            raise InputError("no interrupted run here; name its folder with --output")
        return max(checkpoints, key=lambda path: path.stat().st_mtime).parent
    names = (f"{_DEFAULT_FOLDER}-{n}" if n > 1 else _DEFAULT_FOLDER for n in itertools.count(1))
    return next(Path(name) for name in names if not Path(name).exists())
