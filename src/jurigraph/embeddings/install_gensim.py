"""Builds gensim from its source release, and installs it into the running Python. It needs a C and C++ compiler.

gensim 4.4.0 has no wheel for Python 3.14, and its source release does not compile there as it stands:
https://github.com/piskvorky/gensim/issues/3634
"""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

VERSION = "4.4.0"
_SOURCE_RELEASE = ("--no-deps", "--no-binary", "gensim", f"gensim=={VERSION}")
# The release lacks the source of the first. The others only make the build longer: `import gensim` does without them.
_UNUSED_EXTENSIONS = ("gensim.similarities.fastss", "gensim._matutils", "gensim.models.doc2vec_corpusfile")
_IMPORT_GENSIM = ("-c", "import gensim")
_LOG_LINES_SHOWN = 20


def main() -> None:
    if _python(*_IMPORT_GENSIM).returncode == 0:
        return
    compiler = os.environ.get("CXX") or sysconfig.get_config_var("CXX")  # Windows names none
    if compiler and not shutil.which(program := compiler.split()[0]):
        sys.exit(f"gensim was not installed: building it needs a C++ compiler, and {program} was not found.")
    print(f"Building gensim {VERSION}, for word vectors. This takes about a minute.", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        _must_run("-m", "pip", "download", "--dest", scratch, *_SOURCE_RELEASE)
        source = Path(scratch, f"gensim-{VERSION}")
        shutil.unpack_archive(f"{source}.tar.gz", scratch, filter="data")
        _mend(source)
        _must_run("-m", "pip", "install", str(source))
    _must_run(*_IMPORT_GENSIM)


def _mend(source: Path) -> None:
    # An old Cython wrote these. Without them, the build has the present one write them again.
    for generated in [*source.rglob("*.c"), *source.rglob("*.cpp")]:
        generated.unlink()
    _drop_lines(source / "setup.py", *(f"('{extension}'," for extension in _UNUSED_EXTENSIONS))
    _drop_lines(source / "gensim/similarities/__init__.py", "from .levenshtein import")  # it imports fastss
    shutil.rmtree(source / "gensim/test")


def _drop_lines(path: Path, *starts: str) -> None:
    lines = path.read_text(encoding="utf-8").splitlines(keepends=True)
    path.write_text("".join(line for line in lines if not line.lstrip().startswith(starts)), encoding="utf-8")


def _python(*arguments: str) -> subprocess.CompletedProcess[str]:
    command = [sys.executable, *arguments]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, errors="replace")


def _must_run(*arguments: str) -> None:
    if (done := _python(*arguments)).returncode:
        print(*done.stdout.splitlines()[-_LOG_LINES_SHOWN:], sep="\n", file=sys.stderr)
        sys.exit("gensim was not installed. Building it needs the network, a C++ compiler and Python's headers.")


if __name__ == "__main__":
    main()
