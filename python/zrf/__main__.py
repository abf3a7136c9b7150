"""The `zrf` command."""

import signal
import sys

from ._zrf import run_command


def main() -> None:
    # Python would put Ctrl-C off until the command has finished.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    sys.exit(run_command(["zrf", *sys.argv[1:]]))


if __name__ == "__main__":
    main()
