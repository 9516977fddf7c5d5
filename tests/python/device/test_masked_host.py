"""What the host does for a masked core: seeding, shares and faults. Other tests hold the twin to the RTL."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

import ringlet
from ringlet import BadKeyError, Device, DeviceError, KeyForm, Opcode, Response, Shares, Status, UsageError, configure
from ringlet.cores.catalogue import default_core
from ringlet.cores.design import Operation
from ringlet.cores.protocol import DRAWN, SHARES, Header
from ringlet.device import link
from ringlet.device.twins import open_twin
from ringlet.schemes.mlkem.scheme import ML_KEM
from ringlet.schemes.standard import StandardPrivateKey

from support.cli import MODEL
from support.commands import model_key
from support.fake_board import FakeBoard
from support.masked import NAME, each_form
from support.standards import peer

SCHEME = ML_KEM[0]
SEEDING = [(Opcode.SEED, 0)] * 2  # the first is empty, and finds that there is no wrapper


class Tap:
    """A twin, with all that has crossed its port. It answers the opcode in `fault` once with FAULT, after `sent`."""

    def __init__(self, config):
        self.twin, self.packets, self.replies = open_twin(config), [], []
        self.zeroize, self.close = self.twin.zeroize, self.twin.close
        self.fault, self.sent, self.wipes_itself = None, b"", True

    def exchange(self, packet):
        self.packets.append(data := b"".join(packet))
        if data[0] == self.fault:
            self.fault = None
            if self.wipes_itself:
                self.twin.zeroize()
            return Response(Status.FAULT, self.sent)
        self.replies.append(response := self.twin.exchange([data]))
        return response

    def commands(self):
        """The opcode and form of each since the last call."""
        headers, self.packets = [Header.from_bytes(packet) for packet in self.packets], []
        return [(header.opcode, header.form) for header in headers]

    def saw(self, secret):
        return any(secret in data for data in [*self.packets, *(reply.payload for reply in self.replies)])


@pytest.fixture
def core():
    config = configure(NAME, {"Vault": 1})
    with Device(config, Tap(config)) as device:
        yield device


def test_the_default_core_is_not_the_masked_one():
    assert {default_core(scheme, Operation.DECAPS).name for scheme in ML_KEM} == {"mlkem"}


@each_form
def test_no_secret_crosses_the_port_whole_but_in_the_plain_forms(core, use_shares, rng):
    seed, m, tap, flag = rng.randbytes(64), rng.randbytes(32), core.backend, SHARES * use_shares
    core.use_shares = use_shares
    key = core.keygen(SCHEME.name, randomness=seed)
    secret, ciphertext = core.encaps(key, randomness=m)
    assert (secret, ciphertext) == peer(SCHEME)._encaps_internal(key.public.data, m)
    core.zeroize()
    assert core.decaps(key, ciphertext) == secret
    drawn = core.encaps(key, drawn=True).secret
    assert {tap.saw(one) for one in (seed[:32], seed[32:], m, secret, drawn)} == {not use_shares}
    assert tap.packets[2][4:] != tap.packets[6][4:] or not use_shares, "the same shares were sent twice"
    load = (Opcode.KEYGEN, SHARES) if use_shares else (Opcode.LOAD_PRIVATE, KeyForm.SEED)
    assert tap.commands() == [
        *(*SEEDING, (Opcode.KEYGEN, flag), (Opcode.ENCAPS, flag)),
        *(*SEEDING, load, (Opcode.DECAPS, flag), (Opcode.ENCAPS, DRAWN + flag)),
    ]


def test_a_key_with_no_seed_and_a_root_go_plain_after_the_seeding(core, rng):
    core.load_root(rng.randbytes(32))
    assert core.backend.commands() == [*SEEDING, (Opcode.LOAD_ROOT, 0)]
    core.load(StandardPrivateKey.of(SCHEME, expanded=model_key(SCHEME, rng).expanded))
    assert core.backend.commands() == [(Opcode.LOAD_PRIVATE, KeyForm.EXPANDED)]


def test_a_caller_s_shares_are_refreshed_and_their_key_is_loaded_again(core, rng):
    seed, m = Shares(rng.randbytes(64), rng.randbytes(64)), Shares(rng.randbytes(32), bytearray(32))
    key, (ek, _) = core.keygen_shares(SCHEME.name, seed), peer(SCHEME).key_derive(seed.join())
    secret, ciphertext = core.encaps_shares(key.public, randomness=m)
    assert (secret.join(), ciphertext) == peer(SCHEME)._encaps_internal(ek, m.join())
    core.zeroize()
    assert core.decaps_shares(key, ciphertext).join() == secret.join()
    for options in ({}, {"drawn": True}):
        secret, ciphertext = core.encaps_shares(key, **options)
        assert core.decaps(key, ciphertext) == secret.join()
    assert not any(map(core.backend.saw, (seed.first, seed.second, seed.join(), m.first)))
    assert (repr(seed), repr(key)) == ("<two shares of 64 bytes>", "<ml-kem-512 shared key, held in a core>")
    with pytest.raises(BadKeyError):
        ringlet.dumps(key)


def test_wrong_shares_are_refused_before_anything_is_sent(core, rng):
    key, short = model_key(SCHEME, rng), Shares.split(bytes(16))
    with Device.open("mlkem", backend="model") as unmasked:
        for call, cause in [
            (lambda: Shares(bytes(32), bytes(31)), "equally long"),
            (lambda: Shares.from_bytes(bytes(3)), "equally long"),
            (lambda: core.keygen_shares(SCHEME.name, short), "64 bytes each"),
            (lambda: core.keygen_shares(SCHEME.name, bytes(128)), "64 bytes each"),
            (lambda: core.keygen_shares("ml-dsa-44", Shares.split(bytes(32))), "does not run"),
            (lambda: core.encaps_shares(key, randomness=short), "32 bytes each"),
            (lambda: core.encaps_shares(key, randomness=Shares.split(bytes(32)), drawn=True), "takes no randomness"),
            (lambda: unmasked.keygen_shares(SCHEME.name, Shares.split(bytes(64))), "choose a masked core"),
            (lambda: unmasked.encaps_shares(key), "choose a masked core"),
            (lambda: unmasked.decaps_shares(key, bytes(768)), "choose a masked core"),
        ]:
            with pytest.raises(UsageError, match=cause):
                call()
    assert core.backend.commands() == []


@pytest.mark.parametrize(
    ("opcode", "sent"), [(Opcode.SEED, 0), (Opcode.KEYGEN, 400), (Opcode.DECAPS, 0), (Opcode.DECAPS, 64)], ids=str
)
def test_after_a_fault_no_result_is_kept_and_the_seed_and_key_are_sent_again(core, opcode, sent, rng):
    key, tap = model_key(SCHEME, rng), core.backend
    secret, ciphertext = peer(SCHEME).encaps(key.public.data)
    tap.fault, tap.sent = opcode, rng.randbytes(sent)
    with pytest.raises(DeviceError, match=r"answered: fault \(.*its key, seed and root are wiped\)$"):
        core.decaps(key, ciphertext)
    assert core.last == Response(Status.FAULT)
    tap.commands()
    assert core.decaps(key, ciphertext) == secret
    assert tap.commands() == [*SEEDING, (Opcode.KEYGEN, SHARES), (Opcode.DECAPS, SHARES)]


def test_a_fault_that_comes_with_no_wipe_still_leaves_no_key_and_no_root(core, rng):
    core.load_root(rng.randbytes(32))
    core.draw_key(SCHEME.name)
    core.backend.fault, core.backend.wipes_itself = Opcode.DECAPS, False
    assert core.command(Opcode.DECAPS, bytes(768), slot=1).status is Status.FAULT
    core.load_root(rng.randbytes(32))
    assert core.command(Opcode.DECAPS, bytes(768), slot=1).status is Status.NO_KEY


def test_a_fault_ends_a_drawn_key_and_may_not_come_with_more_than_the_result(core):
    key, tap = core.draw_key(SCHEME.name), core.backend
    tap.fault, tap.sent = Opcode.ENCAPS, bytes(8)
    assert core.command(Opcode.ENCAPS, slot=1) == Response(Status.FAULT)
    with pytest.raises(BadKeyError, match="does not hold that drawn key"):
        core.decaps(key, bytes(768))
    tap.fault = Opcode.SEED
    with pytest.raises(DeviceError, match="FAULT and 8 bytes"):
        core.seed()


def test_a_wipe_that_the_host_did_not_ask_for_costs_one_operation(core, rng):
    key = core.keygen(SCHEME.name)
    for operation in (lambda: core.decaps(key, bytes(768)), lambda: core.encaps(key)):
        core.backend.twin.zeroize()
        with pytest.raises(DeviceError, match=r"no key|no seed"):
            operation()
        operation()


def test_nist_s_cases_must_pass_in_both_forms(core, tmp_path, rng):
    key = model_key(SCHEME, rng)
    case = {"tcId": 1, "seed": key.seed.hex(), "ek": key.public.data.hex(), "dk": key.expanded.hex()}
    document = {"mode": "keyGen", "testGroups": [{"tgId": 1, "parameterSet": "ML-KEM-512", "tests": [case]}]}
    (tmp_path / "internalProjection.json").write_text(json.dumps(document))
    honest = core.backend.exchange
    for broken, passed in ((None, 1), (KeyForm.EXPANDED, 0), (KeyForm.EXPANDED + SHARES, 0)):

        def exchange(packet, broken=broken):
            answer = honest([data := b"".join(packet)])
            return replace(answer, payload=answer.payload[::-1]) if Header.from_bytes(data).form == broken else answer

        core.backend.exchange = exchange
        assert [group.passed for group in ringlet.acvp(tmp_path, device=core)] == [passed]
        assert core.use_shares


def test_every_command_works_on_a_board_and_a_fault_is_one_line(cli, monkeypatch):
    """The default core undoes the work of each."""
    monkeypatch.setattr(link, "SILENCE_SECONDS", 30)
    Path("text").write_bytes(b"some text")
    with FakeBoard(configure(NAME, {"Hash": 1})) as board:
        masked = ("--core", NAME, "--backend", board.backend)
        cli("keygen", SCHEME.name, "-o", "k", *masked).ok()
        for first, second in ((masked, MODEL), (MODEL, masked)):
            cli("encaps", "-k", "k.pub", "-o", "ct", "--secret", "sent", "--force", *first).ok()
            cli("decaps", "-k", "k.key", "ct", "--secret", "got", "--force", *second).ok()
            assert Path("sent").read_bytes() == Path("got").read_bytes()
            cli("encrypt", "-k", "k.pub", "text", "-o", "sealed", "--force", *first).ok()
            assert cli("decrypt", "-k", "k.key", "sealed", "-o", "-", *second).ok().out == "some text"
        digests = {cli("hash", "text", "--function", "sha3-256", *where).ok().out for where in (masked, MODEL)}
        assert len(digests) == 1
        board.spoil = lambda opcode, answer: replace(answer, status=Status.FAULT) if opcode == Opcode.DECAPS else answer
        cli("decaps", "-k", "k.key", "ct", "--secret", "new", *masked).refused(2, "fault", "wiped")
        assert not Path("new").exists()
