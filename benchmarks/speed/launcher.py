"""Runs a command with its output discarded, then prints its seconds and peak bytes of memory.

A process inherits the peak memory of the one that starts it, so this small one does the starting.
"""

import os
import sys
import time


def main(command: list[str]) -> int:
    discard_output = (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)
    start = time.perf_counter()
    child = os.posix_spawn(command[0], command, os.environ, file_actions=[discard_output])
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - start
    print(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024))
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
