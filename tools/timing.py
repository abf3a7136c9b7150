"""Running programs and timing them, for the benchmarks."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
ZRF = os.environ.get("ZRF", ROOT / "target" / "release" / "zrf")


class Run(NamedTuple):
    seconds: float
    megabytes: float
    output: str

    @property
    def last_word(self) -> str:
        return "".join(self.output.split()[-1:])


def run(*command: object, typed: str = "", until: str | None = None) -> Run:
    """Processor time, which other load on the machine disturbs less than it does the clock.

    The input is kept open until a line begins with `until`, since an engine stops searching at its end.
    """
    pipe, lines = subprocess.PIPE, []
    with subprocess.Popen(list(map(str, command)), stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as process:
        assert process.stdin and process.stdout
        process.stdin.write(typed.encode())
        process.stdin.flush()
        while until and (line := process.stdout.readline()) and not line.startswith(until.encode()):
            lines.append(line)
        process.stdin.close()
        output = b"".join([*lines, process.stdout.read()]).decode()
        _, _, usage = os.wait4(process.pid, 0)
    return Run(usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024, output)


def installed(program: str) -> str:
    found = shutil.which(program, path=os.environ["PATH"] + os.pathsep + "/usr/games")
    return found or sys.exit(f"{program} is not installed; Debian has a package of that name")


def build() -> None:
    """Unless ZRF names another binary."""
    if "ZRF" not in os.environ:
        subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
