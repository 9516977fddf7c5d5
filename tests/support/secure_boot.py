"""The secure-boot example's modules, and what its tests share."""

import re
import subprocess
import sys

import pytest

from support.c_driver import example
from support.shared import ROOT

image, firmware, system, soc, board, example_keys = (
    example("secure-boot", name) for name in ("image", "firmware", "system", "soc", "board", "example_keys")
)
Image, Flash, Stage, System = image.Image, soc.Flash, soc.Stage, system.System
EXAMPLE, STORED = ROOT / "examples/secure-boot", ROOT / "tests/stored"
BOOTED = "verified\nhello from RAM\n"
VERSION = 7
END = image.RAM_BASE + image.RAM_BYTES
KEYS = ("--keys", "a.pub", "b.pub")


def script(name, *arguments, cwd):
    command = [sys.executable, EXAMPLE / name, *arguments]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=False)


def assert_in_the_readme(output):
    """Each line is there. Its figures may have drifted by a tenth, as they do with the driver and with placement."""
    lines = (EXAMPLE / "README.md").read_text().splitlines()

    def parts(line):
        figure = r"(?<!\S)\d[\d,.]*\b"
        return re.sub(figure, "#", line).split(), [float(one.replace(",", "")) for one in re.findall(figure, line)]

    for words, figures in map(parts, output.splitlines()):
        assert (words, pytest.approx(figures, rel=0.1)) in map(parts, lines)
