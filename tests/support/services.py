"""Real servers on loopback. Where one is not installed the test is skipped; in CI a skip fails."""

import atexit
import contextlib
import shutil
import socket
import subprocess
import sys
import threading
import time

import pytest

# In seconds. It only ends a hang; it does not measure speed.
PATIENCE = 90


def require(program):
    return shutil.which(program) or pytest.skip(f"{program} is not installed")


def free_port():
    """It refuses connections until a server takes it."""
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    port = holder.getsockname()[1]
    if sys.platform == "linux":
        # While it is bound, Linux picks it for nobody else, but lets a server that names it listen.
        atexit.register(holder.close)
    else:
        holder.close()
    return port


def is_listening(port):
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port), timeout=1):
        return True
    return False


def wait_for(condition, what, seconds=PATIENCE):
    """Returns the first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}")
        time.sleep(0.1)
    return value


@contextlib.contextmanager
def running(command, log, **options):
    with log.open("a") as output:
        process = subprocess.Popen([str(word) for word in command], stdout=output, stderr=output, **options)
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(20)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()


@contextlib.contextmanager
def in_background(server):
    """Runs a `socketserver` server in a thread, and closes it afterwards."""
    with server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


@contextlib.contextmanager
def redis_server(folder):
    """Yields its URL."""
    port = free_port()
    command = [require("redis-server"), "--bind", "127.0.0.1", "--port", port, "--save", "", "--dir", folder]
    with running(command, folder / "redis.log"):
        wait_for(lambda: is_listening(port), "Redis")
        yield f"redis://127.0.0.1:{port}/0"
