"""Starts the program also where pip has put it in a folder that is not on the path."""

import os
import signal
import subprocess
import sys
from importlib.metadata import files
from pathlib import Path

installed = files("puzzlehall") or []
[recorded] = [Path(str(file.locate())) for file in installed if file.stem == "puzzlehall"]
# With --target, pip moves the program next to this package after it has recorded its place.
moved = Path(__file__).parent.parent / "bin" / recorded.name
program = str(moved if moved.is_file() else recorded)
if os.name == "nt":
    # Windows has no exec. Ctrl-C reaches the program too, which then stops by itself.
    signal.signal(signal.SIGINT, lambda _number, _frame: None)
    sys.exit(subprocess.call([program, *sys.argv[1:]]))
os.execv(program, [program, *sys.argv[1:]])
