"""`ui`: hand this process over to `dagster dev`."""

import os
import signal
import socket
import sys

from ids_pipeline.errors import InputError
from ids_pipeline.home import HOME_VARIABLE, PORT_VARIABLE, Home
from ids_pipeline.starter import INSTANCE, copy_missing

HOST = "127.0.0.1"


def ui(home: Home, port: int) -> None:
    try:
        socket.create_server((HOST, port)).close()
    except OSError as error:
        raise InputError(f"Port {port} cannot be used ({error.strerror}). Choose another with --port.") from None
    copy_missing(home, INSTANCE, "workspace.yaml")
    os.chdir(home.root)
    os.environ.update({HOME_VARIABLE: str(home.root), "DAGSTER_HOME": str(home.dagster), "PWD": str(home.root)})
    os.environ[PORT_VARIABLE] = str(port)
    # A shell starts background jobs with SIGINT ignored, and Dagster shuts its children down with that signal.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    os.execv(sys.executable, [sys.executable, "-P", "-m", "dagster", "dev", "--host", HOST, "--port", str(port)])
