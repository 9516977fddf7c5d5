"""An open core: sending it commands, and keeping track of what it holds."""

import os
from collections.abc import Mapping
from contextlib import ExitStack
from dataclasses import replace
from itertools import chain
from types import TracebackType
from typing import Self

from ringlet.cores import protocol
from ringlet.cores.catalogue import configure
from ringlet.cores.commands import KEY_OPCODES
from ringlet.cores.design import Config, Keys
from ringlet.cores.hashes import find_hash
from ringlet.cores.protocol import Header, Opcode, Response, Status
from ringlet.device import replies
from ringlet.device.backend import Backend, Command, Expectation
from ringlet.device.backends import open_backend, require_backend
from ringlet.device.messages import checked_pieces, exact_bytes
from ringlet.device.serial import SerialBackend
from ringlet.device.sim import SimBackend
from ringlet.errors import DeviceError, UsageError
from ringlet.files.output import PathLike, open_output
from ringlet.files.source import Message
from ringlet.schemes.base import Item, Kind

#: With these a core refuses a command by its header alone, and is left as it was.
_HEADER_REFUSALS = (Status.UNKNOWN_COMMAND, Status.BAD_ARGUMENT, Status.NO_KEY, Status.NO_SEED, Status.KEY_LOCKED)
#: What a refusal means for a command, where the status does not say enough.
_CAUSES: Mapping[tuple[int, Status], str] = {
    (Opcode.SEED, Status.KEY_LOCKED): "only its vault wrapper may seed it",
    (Opcode.LOAD_ROOT, Status.KEY_LOCKED): "it has a root already",
    (Opcode.KEYGEN, Status.NO_KEY): "it has no root to derive a key from",
    **{
        (opcode, Status.NO_SEED): "it has been wiped, or its wrapper's noise source has failed"
        for opcode in (*KEY_OPCODES, Opcode.LOAD_ROOT, Opcode.ENCAPS, Opcode.DECAPS, Opcode.SIGN)
    },
    **{(opcode, Status.FAULT): "it has detected one, so its key, seed and root are wiped" for opcode in Opcode},
}


class Channel:
    """The part of a `Device` that is the same for every scheme."""

    def __init__(self, config: Config, backend: Backend) -> None:
        self.config = config
        self.backend = backend
        #: Whether seeds, m and K cross a masked core's port in shares. The plain forms are not protected.
        self.use_shares = config.is_masked
        self._resources = ExitStack()
        self._resources.callback(self._shut)
        self._closed = False
        self._last: Response | None = None
        self._last_opcode = 0
        self._forget()

    @classmethod
    def open(
        cls,
        core: str,
        *,
        backend: str = "sim",
        parameters: Mapping[str, int] | None = None,
        key: Keys | None = None,
        trace: PathLike | None = None,
        force: bool = False,
    ) -> Self:
        """Open a core by name. `key` is as for `configure`. `trace` is a VCD file, which `force` may replace."""
        config = configure(core, parameters, key)
        config.require()
        require_backend(backend)
        if backend != "sim":
            if trace is not None:
                raise UsageError("only the sim back end can write a trace")
            opened = open_backend(backend, config)
            return cls(opened.config if isinstance(opened, SerialBackend) else config, opened)
        with ExitStack() as resources:
            file = None if trace is None else resources.enter_context(open_output(trace, force=force, private=True))
            device = cls(config, SimBackend(config, trace=file))
            resources.push(device._resources)
            device._resources = resources.pop_all()
        return device

    def close(self) -> None:
        self._resources.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type[BaseException] | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        """After an error the trace is dropped, like any other output."""
        self._resources.__exit__(kind, error, trace)

    @property
    def last(self) -> Response:
        """The latest response. A zeroize or a close drops its payload, and leaves its status, attempts and cycles."""
        if self._last is None:
            raise DeviceError("the core has had no command yet")
        return self._last

    def command(self, opcode: int, payload: Message = b"", *, slot: int = 0, argument: int = 0) -> Response:
        """Send any command. An error status is returned, but a result of the wrong length is a `DeviceError`."""
        if not (0 <= opcode <= 0xFF and 0 <= slot <= 0xFF and 0 <= argument <= protocol.MAX_ARGUMENT):
            raise UsageError("the opcode and slot have 8 bits each, and the argument 16")
        header = Header(opcode, slot, argument)
        sizes = replies.result_sizes(self.config, header)
        return self._exchange(header, payload, sizes, Expectation(sizes[-1]))

    def identify(self) -> tuple[str, int]:
        """The core's name and protocol version, as it gives them."""
        payload = self._call(Opcode.IDENTIFY)
        version, name = payload[: protocol.WORD_BYTES], payload[protocol.WORD_BYTES :]
        return name.rstrip(b"\0").decode("ascii", "replace"), int.from_bytes(version, "little")

    def zeroize(self) -> None:
        self._require_open()
        self._forget()
        self.backend.zeroize()

    def seed(self, seed: bytes | None = None) -> None:
        """Give the core 32 bytes, from the operating system by default. Never use a seed twice.

        They replace a research core's seed. A masked core, or one with `Vault`, mixes them into its generators.
        """
        if seed is not None and len(seed) != protocol.SEED_BYTES:
            raise UsageError(f"a seed has {protocol.SEED_BYTES} bytes, not {len(seed)}")
        self._call(Opcode.SEED, seed or os.urandom(protocol.SEED_BYTES))

    def load_root(self, root: bytes) -> None:
        """Give a core with `Vault` the 32 secret bytes that it derives keys from. It takes one root after each wipe."""
        self.config.require_built("Vault", "hold a root")
        root = exact_bytes("a root", root, protocol.ROOT_BYTES)
        if self.config.is_masked:
            self.ensure_seeded()
        self._call(Opcode.LOAD_ROOT, root)

    def digest(self, message: Message, function: str, *, length: int | None = None) -> bytes:
        """The SHA-3 or SHAKE digest of a message, whole or in pieces, on a core with `Hash`. Held keys stay."""
        self.config.require_built("Hash", "hash")
        found = find_hash(function)
        size = found.checked_length(length)
        slot, argument = found.form << protocol.FORM_SHIFT, size if found.is_extendable else 0
        self.command(Opcode.HASH, message, slot=slot, argument=argument)
        return self._expect(Status.OK).payload[:size]

    def ensure_seeded(self) -> None:
        """Seed the core from the operating system, unless it has a seed or its vault wrapper seeds it."""
        if not self._seeded and self.config.is_standard:
            # An empty SEED changes nothing, and its answer says whether a wrapper has taken the seeding over.
            self.command(Opcode.SEED)
            self._expect(Status.BAD_LENGTH, Status.KEY_LOCKED)
        if not self._seeded:
            self.seed()

    def retire_seed(self) -> None:
        """Have the next randomised operation seed the core afresh."""
        self._seeded = False

    def _exchange(self, header: Header, payload: Message, sizes: range, expectation: Expectation) -> Response:
        """Every command passes through here. `sizes` are the lengths that its result may have."""
        self._require_open()
        packet = Command(chain([header.to_bytes()], checked_pieces(payload)), expectation)
        try:
            response = self.backend.exchange(packet)
            replies.require_size(header.opcode, response, sizes)
        except BaseException:
            self.zeroize()  # the core is in the middle of a packet, or out of step with the driver
            raise
        self._last, self._last_opcode = response, header.opcode
        if response.status is Status.FAULT:
            self.zeroize()  # a false alarm may come with no wipe. This also drops what was sent of the result.
        (self._follow_standard if self.config.is_standard else self._follow_research)(header, response.status)
        return self._last

    def _follow_research(self, header: Header, status: Status) -> None:
        """Bring the record of what the core holds up to date after a command."""
        if header.opcode in KEY_OPCODES:
            self._loaded.pop(header.slot, None)
        if header.opcode == Opcode.SEED:
            self._seeded = status is Status.OK

    def _follow_standard(self, header: Header, status: Status) -> None:
        """The same, but no key is dropped in doubt: one that was drawn cannot be loaded again."""
        is_replaced = header.opcode in KEY_OPCODES and status not in _HEADER_REFUSALS
        is_gone = header.opcode not in KEY_OPCODES and status is Status.NO_KEY  # something else has wiped the core
        scheme, held = replies.scheme_of(self.config, header), self._loaded.get(0, {})
        key = held.get(place := (type(scheme), Kind.PRIVATE_KEY))
        if key and (is_replaced or (is_gone and key.scheme == scheme)):
            del held[place]
        if status is Status.NO_SEED or (is_gone and self.config.is_masked):
            self._seeded = False
        elif header.opcode == Opcode.SEED and status in (Status.OK, Status.KEY_LOCKED):
            self._seeded = True  # by the host, or by the vault wrapper

    def _call(self, opcode: Opcode, payload: Message = b"") -> bytes:
        self.command(opcode, payload)
        return self._expect(Status.OK).payload

    def _expect(self, *statuses: Status) -> Response:
        if self.last.status not in statuses:
            cause = _CAUSES.get((self._last_opcode, self.last.status)) if self.config.is_standard else None
            remark = f" ({cause})" if cause else ""
            raise DeviceError(f"the core {self.config.name} answered: {self.last.status.text}{remark}")
        return self.last

    def _require_open(self) -> None:
        if self._closed:
            raise DeviceError("the device is closed")

    def _shut(self) -> None:
        self._closed = True
        self._forget()
        self.backend.close()

    def _forget(self) -> None:
        if self._last is not None:
            self._last = replace(self._last, payload=b"")
        self._seeded = False
        #: The keys in each slot, by `_place`. A core for the standards has slot 0 alone.
        self._loaded: dict[int, dict[object, Item]] = {}
