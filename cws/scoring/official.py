"""Runs the user's own copy of the SIGHAN 2005 scoring script."""

import shutil
import subprocess

from cws.errors import CwsError
from cws.files.reading import StrPath


def run_official_script(script: StrPath, words: StrPath, gold: StrPath, test: StrPath) -> bytes:
    """The script's whole report. It is bytes, since the script never decodes its files."""
    perl = shutil.which("perl")
    if perl is None:
        raise CwsError("the official script needs Perl; install it, or leave out --script")
    command = [perl, "--", script, words, gold, test]
    result = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if result.returncode:
        complaint = " ".join(result.stderr.decode(errors="replace").split())[-300:]
        raise CwsError(
            f"{script} failed with status {result.returncode} ({complaint or 'no message'}); "
            "check the script and its files, or leave out --script"
        )
    return result.stdout
