"""The firmware that does the same work in software, for comparison.

Its library is mlkem-native and mldsa-native in portable C, with AWS-LC's SHA-3. All three come unchanged from the
source package of `awscrt`, which is downloaded into the cache and never installed.
"""

import sys
import tarfile
import tempfile
from pathlib import Path

from ringlet.tools.cache import cached, write_tree
from ringlet.tools.programs import run
from ringlet.tools.sources import data_folder
from ringlet_litex.demo import firmware

_VERSION = "0.38.3"
_REQUIREMENT = f"awscrt=={_VERSION} --hash=sha256:0c9ba8bcd504aec7a7fd1dadd7055e832ef5d9306896954c14ed36814a4a4e91"
_ROOT = f"awscrt-{_VERSION}/crt/aws-lc"
_UNITS = ("ml_kem/ml_kem.c", "ml_dsa/ml_dsa.c", "sha/sha3.c", "sha/keccak1600.c")
# The library wants a C library's headers, which Linux's target brings. Nothing of that C library is linked.
_OPTIONS = ("-target", "riscv32-linux-musl", *firmware.MACHINE, "-O2", "-fno-pic", "-fno-stack-protector")
_DEFINES = ("-DNDEBUG", "-DOPENSSL_NO_ASM", "-DBORINGSSL_IMPLEMENTATION")


def in_software(include: Path) -> bytes:
    library = cached("sources", "aws-lc", [_REQUIREMENT], _download) / _ROOT
    headers = [f"-I{path}" for path in (library, library / "include", data_folder("driver"))]
    headers += ["-include", "crypto/fipsmodule/service_indicator/internal.h"]  # as in the library's own build
    sources = [firmware.FIRMWARE / "in_software.c", *(library / "crypto/fipsmodule" / unit for unit in _UNITS)]
    with tempfile.TemporaryDirectory() as folder:
        objects = [Path(folder, f"{source.stem}.o") for source in sources]
        for source, output in zip(sources, objects, strict=True):
            run([*firmware.COMPILER, *_OPTIONS, *_DEFINES, *headers, "-c", source, "-o", output], name="zig")
        return firmware.link(include, objects)


def _download(folder: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        work = Path(name)
        write_tree(work, {"requirements.txt": _REQUIREMENT})
        options = ("--no-deps", "--no-binary", "awscrt", "--requirement", "requirements.txt")
        run([sys.executable, "-m", "pip", "download", *options], work, name="pip")
        with tarfile.open(work / f"awscrt-{_VERSION}.tar.gz") as archive:
            for member in archive:
                is_wanted = member.name.startswith(_ROOT) and member.name.endswith((".c", ".h", ".inc"))
                if is_wanted and (source := archive.extractfile(member)):
                    (folder / member.name).parent.mkdir(parents=True, exist_ok=True)
                    (folder / member.name).write_bytes(source.read())
