"""Builds this system's wheel and archive in `dist`, and tries the wheel without Rust.

python3 .ci/package.py              # as it is released
python3 .ci/package.py --try WHEEL  # only try one
"""

import argparse
import hashlib
import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
DIST = ROOT / "dist"
BESIDE_THE_PROGRAM = ["README.md", "LICENSE", "docs", "examples", "config"]


def new_environment(folder: Path, *packages: str) -> Path:
    """Returns the folder of its programs."""
    venv.create(folder, with_pip=True)
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    pip = [str(programs / "python"), "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    subprocess.run([*pip, *packages], check=True)
    return programs


def build_wheel(scratch: Path) -> Path:
    is_linux = sys.platform == "linux"
    programs = new_environment(scratch / "build", f"maturin{'[zig]' if is_linux else ''}>=1.9,<2")
    # Zig links against glibc 2.17, whichever this computer has.
    portable = ["--zig", "--compatibility", "manylinux2014"] if is_linux else []
    maturin = [str(programs / "maturin"), "build", "--profile", "dist", "--locked", *portable]
    path = f"{programs}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(
        [*maturin, "--out", str(scratch)], check=True, cwd=ROOT, env={**os.environ, "PATH": path}
    )
    [wheel] = scratch.glob("*.whl")
    DIST.mkdir(exist_ok=True)
    return Path(shutil.copy(wheel, DIST))


def build_archive(wheel: Path, scratch: Path) -> Path:
    """With the very program that is in the wheel."""
    _, version, *_, platforms = wheel.stem.split("-")
    folder = scratch / f"puzzlehall-{version}-{platforms.split('.')[0]}"
    folder.mkdir()
    with zipfile.ZipFile(wheel) as contents:
        [entry] = [name for name in contents.namelist() if ".data/scripts/puzzlehall" in name]
        program = folder / Path(entry).name
        program.write_bytes(contents.read(entry))
    program.chmod(0o755)
    print(f"The program has {program.stat().st_size:,} bytes.")
    for name in BESIDE_THE_PROGRAM:
        if (ROOT / name).is_dir():
            shutil.copytree(ROOT / name, folder / name)
        else:
            shutil.copy(ROOT / name, folder)
    kind = "zip" if os.name == "nt" else "gztar"
    return Path(shutil.make_archive(str(DIST / folder.name), kind, scratch, folder.name))


def write_checksum(file: Path) -> None:
    line = f"{hashlib.sha256(file.read_bytes()).hexdigest()}  {file.name}\n"
    file.with_name(f"{file.name}.sha256").write_bytes(line.encode())


def try_wheel(wheel: Path, scratch: Path) -> None:
    programs = new_environment(scratch / "fresh", "--no-index", str(wheel))
    program = str(programs / "puzzlehall")
    alone = {**os.environ, "PATH": str(programs)}

    def output(*command: str) -> str:
        return subprocess.check_output(command, env=alone, cwd=scratch, text=True)

    version = output(str(programs / "python"), "-m", "puzzlehall", "--version")
    assert version.split() == wheel.name.split("-")[:2], version
    pip = [sys.executable, "-m", "pip", "install", "-q", "--disable-pip-version-check"]
    subprocess.run([*pip, "--no-index", "--target", str(scratch / "target"), wheel], check=True)
    in_target = [sys.executable, "-m", "puzzlehall", "--version"]
    assert subprocess.check_output(in_target, cwd=scratch / "target", text=True) == version
    assert json.loads(output(program, "solve", "--json", "123/456/7_8"))["solution"] == ["right"]
    lab = (ROOT / "tests/data/labs/hw3pr1.py").read_text().split("# step: pause")[0]
    (scratch / "hw3pr1.py").write_text(lab)
    assert "Score: 100 of 100" in output(program, "check", "lights", "hw3pr1.py")
    ports = ["--listen", "127.0.0.1:0", "--web", "off", "--ssh", "off"]
    serve = [program, *ports, "--data", str(scratch / "data")]
    with subprocess.Popen(serve, env=alone, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            port = int(server.stdout.readline().rsplit(":", 1)[1])
            with socket.create_connection(("127.0.0.1", port), timeout=60) as student:
                student.sendall(b"play lights:000\n1\nquit\n")
                with student.makefile("rb") as screen:
                    assert b"Congratulations" in screen.read()
        finally:
            server.terminate()
    print(f"{wheel.name} serves, solves and checks.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--try", dest="wheel", type=Path)
    wheel = parser.parse_args().wheel
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        if not wheel:
            wheel = build_wheel(scratch)
            write_checksum(wheel)
            write_checksum(build_archive(wheel, scratch))
        try_wheel(wheel, scratch)


main()
