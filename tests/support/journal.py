"""The real systemd-journal-gatewayd on loopback, serving a journal that the real journal-remote wrote."""

import contextlib
import socket
import struct
import subprocess

from tests.support.services import require, running

BOOT = "5e7c3f0a9b1d4c2e8f6a7b3c1d9e0f24"


def export_entry(at, fields):
    microseconds = round(at.timestamp() * 1e6)
    entry = f"__REALTIME_TIMESTAMP={microseconds}\n__MONOTONIC_TIMESTAMP={microseconds}\n_BOOT_ID={BOOT}\n".encode()
    for name, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            data = value if isinstance(value, bytes) else value.encode()
            entry += name.encode() + b"\n" + struct.pack("<Q", len(data)) + data + b"\n"
    return entry + b"\n"


@contextlib.contextmanager
def journal_gateway(folder, entries):
    """`entries` are pairs of a time and fields. Yields the gateway's URL."""
    writer, gateway = (require(f"/lib/systemd/systemd-journal-{name}") for name in ("remote", "gatewayd"))
    exported = b"".join(export_entry(*entry) for entry in sorted(entries, key=lambda entry: entry[0]))
    subprocess.run(
        [writer, f"--output={folder / 'hosts.journal'}", "-"], input=exported, check=True, capture_output=True
    )
    # By itself it would listen on every interface, so it is handed a socket as systemd would.
    with socket.create_server(("127.0.0.1", 0)) as listener:
        activate = 'LISTEN_PID=$$ LISTEN_FDS=1 exec "$0" "$@" 3<&0 </dev/null'
        command = ["sh", "-c", activate, gateway, f"--directory={folder}"]
        with running(command, folder / "gateway.log", stdin=listener):
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
