"""The scripts that pack, check and simulate an image of the secure-boot example."""

import struct
import sys

import pytest
from dilithium_py.ml_dsa import ML_DSA_65

from ringlet import UsageError, save

from support.secure_boot import BOOTED, END, KEYS, VERSION, Image, assert_in_the_readme, image, script


@pytest.mark.parametrize(
    "fields",
    [(b"", 1), (bytes(image.MAX_PAYLOAD_BYTES + 1), 1), (b"1234", -1), (b"1234", 1, 2), (b"12345", 1, 0, END - 4)],
    ids=["empty", "long", "version", "key", "address"],
)
def test_the_packer_refuses_what_the_rom_would(fields):
    with pytest.raises(UsageError):
        Image(*fields).message()


@pytest.fixture
def folder(keys, hello, tmp_path):
    (tmp_path / "app.bin").write_bytes(hello + b"odd")
    save(keys[0].public, tmp_path / "a.pub")
    save(keys[1].public, tmp_path / "b.pub")
    return tmp_path


@pytest.fixture
def packer(folder, monkeypatch, capsys):
    """Runs image.py in this process, and gives its exit status, its output and its last line of errors."""
    monkeypatch.chdir(folder)
    monkeypatch.setattr(image.logging, "basicConfig", lambda **_: None)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["image.py", *arguments])
        with pytest.raises(SystemExit) as ended:
            image.run_script(image.main)
        output, errors = capsys.readouterr()
        return ended.value.code, output, "".join(errors.splitlines()[-1:])

    return call


def test_the_scripts_pack_and_boot_an_image_that_was_signed_elsewhere(keys, folder, packer):
    pack, options = ("app.bin", "--version", str(VERSION)), (*KEYS, "--min-version", str(VERSION))
    assert script("image.py", *pack, "--unsigned", "-o", "message", cwd=folder).returncode == 0
    (folder / "sig").write_bytes(ML_DSA_65.sign(keys[0].expanded, (folder / "message").read_bytes(), image.CONTEXT))
    status, _, warning = packer(*pack, "--signature", "sig", "-o", "app.img")
    assert (status, "give --keys" in warning) == (0, True)
    booted = script("run.py", "app.bin", "--second", "app.img", *options, "--rom-file", "rom.hex", cwd=folder)
    assert (booted.returncode, booted.stdout) == (0, f"refused: no image\nsecond image: {BOOTED}")
    assert "keep it off a board" in booted.stderr
    words = (folder / "rom.hex").read_text().split()
    assert keys[0].public.to_bytes() in b"".join(bytes.fromhex(word)[::-1] for word in words)
    assert packer(*pack, "-k", "a.pub", "-o", "other.img")[0] == 2
    for name in ("sig", "b.pub"):
        assert "is also an input" in packer(*pack, "--signature", "sig", *KEYS, "-o", name, "--force")[2]


def test_the_packer_signs_with_the_second_key_for_an_address(keys, folder, packer):
    save(keys[1], folder / "b.key")
    address = image.RAM_BASE + 0x1000
    pack = ("app.bin", "--version", "3", "-k", "b.key", "--address", hex(address), *KEYS, "-o", "app.img")
    assert "bad signature" in packer(*pack)[2]  # without the index, the image names the first key
    assert packer(*pack, "--key-index", "1") == (0, "", "")
    assert struct.unpack_from("<4s3I", (folder / "app.img").read_bytes()) == (b"RLBT", 1, 3, address)
    assert packer("app.img", "--check", *KEYS, "--revoke", "0") == (0, "verified\n", "")


def test_the_simulator_takes_a_revocation_and_the_size_of_the_ram(keys, hello, folder):
    (folder / "first.img").write_bytes(Image(hello, VERSION, 1).pack(image.signer(keys[1])))
    (folder / "second.img").write_bytes(Image(hello.ljust(65 << 10), VERSION).pack(image.signer(keys[0])))
    options = (*KEYS, "--min-version", str(VERSION), "--revoke", "1", "--ram-kib", "64")
    result = script("run.py", "first.img", "--second", "second.img", *options, cwd=folder)
    assert result.returncode == 1
    assert result.stdout == "refused: revoked key\nsecond image: refused: too large for the RAM\n"


def test_the_packer_checks_a_signature_that_it_is_given(keys, hello, folder, packer, rng):
    message = Image(hello + b"odd", 3).message()
    cases = [
        (image.signer(keys[1])(message), KEYS, "bad signature"),
        (image.signer(keys[0])(message[:-4]), KEYS, "bad signature"),
        (ML_DSA_65.sign(keys[0].expanded, message), KEYS, "bad signature"),
        *((junk, (), "not a raw signature") for junk in (b"", bytes(3309), rng.randbytes(3309))),
        (image.signer(keys[0])(message), KEYS, ""),  # the control
    ]
    for signature, options, cause in cases:
        (folder / "sig").write_bytes(signature)
        status, _, error = packer("app.bin", "--version", "3", "--signature", "sig", *options, "-o", "app.img")
        assert (status, cause in error, (folder / "app.img").exists()) == (2 if cause else 0, True, not cause)


def test_the_packer_checks_a_whole_image(folder, packer, keys, hello):
    (folder / "app.img").write_bytes(Image(hello.ljust(5_000), 3).pack(image.signer(keys[0])))
    (folder / "cut.img").write_bytes((folder / "app.img").read_bytes()[:-1])
    assert packer("app.img", "--check", *KEYS) == (0, "verified\n", "")
    for arguments, cause in [
        (("cut.img", *KEYS), "bad signature"),
        (("app.bin", *KEYS), "no image"),
        (("app.img", "--keys", "b.pub", "a.pub"), "bad signature"),
        (("app.img", *KEYS, "--min-version", "4"), "old version"),
        (("app.img", *KEYS, "--revoke", "0"), "revoked key"),
        (("app.img", *KEYS, "--ram-kib", "4"), "too large for the RAM"),
    ]:
        assert packer(*arguments, "--check") == (1, f"refused: {cause}\n", "")
    assert "needs --keys" in packer("app.img", "--check")[2]
    assert "at most" in packer("/dev/zero", "--check", *KEYS)[2]


@pytest.mark.full
def test_the_one_command(tmp_path):
    result = script("run.py", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert (result.stdout.count("hello from RAM"), result.stdout.count("refused")) == (6, 5)
    assert_in_the_readme(result.stdout)
