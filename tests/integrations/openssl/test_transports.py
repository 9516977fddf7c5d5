"""The serial and UIO transports, on pseudo-terminals that these tests open. No real hardware is involved."""

import fcntl
import os
import random
from contextlib import contextmanager
from pathlib import Path

import pytest

from ringlet import Opcode, configure
from ringlet.cores.link import MAX_PAYLOAD, FrameKind

from support.board import SimulatedBoard, noisy
from support.fake_board import FakeBoard
from support.provider import DECAPS, ENCAPS, SIGN, VERIFY, on_simulator, read

GENERATE = ("genpkey", "-algorithm", "ML-KEM-512")


@contextmanager
def terminal():
    """The path of a character device with nothing behind it."""
    near, far = os.openpty()
    try:
        yield os.ttyname(far)
    finally:
        os.close(near)
        os.close(far)


def exchange_a_key(openssl):
    uri = "ringlet:ML-KEM-512/key"
    openssl("pkey", "-in", uri, "-pubout", "-out", "pub").ok()
    openssl.stock(*ENCAPS).ok()
    openssl(*DECAPS, uri).ok()
    assert read("sent") == read("received")
    assert "decapsulate ML-KEM-512: ok" in openssl.log()


def sign_and_verify(openssl, name):
    openssl.stock_key(name)
    openssl(*SIGN, "key", "-out", "signature").ok()
    openssl.stock(*VERIFY, "signature").ok()
    openssl(*VERIFY, "signature").ok()
    assert {f"sign {name}: ok", f"verify {name}: ok"} <= set(openssl.log())


@pytest.fixture
def board(openssl):
    with FakeBoard(configure("pqc")) as fake:
        openssl.settings["device"] = fake.backend
        yield fake


def test_a_serial_board_does_the_work_and_is_left_zeroized(openssl, board, rng):
    Path("message").write_bytes(rng.randbytes(70_001))  # more frames than there are numbers
    exchange_a_key(openssl)
    sign_and_verify(openssl, "ML-DSA-87")
    assert [request.kind for request in board.requests[-2:]] == [FrameKind.ZEROIZE, FrameKind.FINISH]
    assert board.requests[-1].payload[0] == Opcode.IDENTIFY


@pytest.mark.parametrize(
    ("kind", "reply", "words"),
    [
        (FrameKind.FINISH, (FrameKind.REFUSED, b""), "the board was reset"),
        (FrameKind.FINISH, (FrameKind.END, b""), "a response with 0 bytes"),
        (FrameKind.FINISH, (FrameKind.END, b"abcde"), "a response with 5 bytes"),
        (FrameKind.FINISH, (FrameKind.MORE, b"abcd"), "a response with 4 bytes"),
        (FrameKind.READ, (FrameKind.MORE, bytes(MAX_PAYLOAD)), "does not end"),
        (FrameKind.WRITE, (FrameKind.END, b"abcd"), "before the command had ended"),
    ],
    ids=range(6),
)
def test_a_board_that_misbehaves_is_an_error_and_is_zeroized(openssl, board, kind, reply, words):
    board.interfere = lambda opcode, request: reply if (opcode, request.kind) == (Opcode.ENCAPS, kind) else None
    openssl(*GENERATE).failed(words)
    assert openssl.log()[-1] == "zeroize the core: ok"


def test_a_forked_child_does_not_keep_its_parent_from_opening_the_device_again(openssl, board):
    replies = iter([None, (FrameKind.REFUSED, b"")])  # the first decapsulation is the pairwise test's
    ends_decaps = (Opcode.DECAPS, FrameKind.FINISH)
    board.interfere = lambda opcode, request: next(replies, None) if (opcode, request.kind) == ends_decaps else None
    openssl.program("calls.c", "reopened").ok()
    assert openssl.log().count("open the core: ok") == 2


@pytest.mark.parametrize("kind", ["serial", "uio"])
def test_a_device_has_one_user(openssl, kind):
    with terminal() as path, os.fdopen(os.open(path, os.O_RDONLY | os.O_NOCTTY)) as other:
        fcntl.flock(other, fcntl.LOCK_EX)
        openssl.settings["device"] = f"{kind}:{path}"
        openssl(*GENERATE).failed("another program is using it")


def test_a_silent_line_is_an_error(openssl):
    with terminal() as path:
        openssl.settings["device"] = f"serial:{path}"
        openssl(*GENERATE).failed("no answer; is Ringlet's bitstream loaded?")


@pytest.mark.full
def test_the_simulated_bridge_over_a_noisy_line(openssl):
    with SimulatedBoard(configure("pqc")) as board:
        board.to_board, board.to_host = noisy(random.Random(1), 0.0005), noisy(random.Random(2), 0.001)
        openssl.settings["device"] = board.backend
        exchange_a_key(openssl)
        sign_and_verify(openssl, "ML-DSA-44")
        assert board.to_board.faults
        assert board.to_host.faults


@pytest.fixture
def uio(openssl):
    with terminal() as path:
        openssl.settings["device"] = f"uio:{path}"
        openssl.variables["UIO_MOCK"] = path
        openssl.preloaded.append(on_simulator("uio_mock.c"))
        yield


@pytest.mark.usefixtures("uio")
def test_a_mock_of_uio_with_the_rtl_behind_it(openssl):
    exchange_a_key(openssl)


@pytest.mark.usefixtures("uio")
def test_another_peripheral_is_never_written_to(openssl):
    openssl.variables["UIO_MOCK_OTHER"] = "1"
    openssl(*GENERATE).failed("not the answer of a Ringlet core")


def test_a_device_that_cannot_be_mapped(openssl):
    with terminal() as path:
        openssl.settings["device"] = f"uio:{path}"
        openssl(*GENERATE).failed("cannot map it")
