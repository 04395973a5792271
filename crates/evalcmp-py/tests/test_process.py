"""Threads, signals, panics and forks, for the module and for the command."""

import errno
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from support import BASELINE_LOG, COMMAND, CURRENT_LOG, TIMEOUT_SECONDS, run_command, write_lines

import evalcmp
from evalcmp import _native

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs named pipes, signals and fork")


def run_script(source: str) -> str:
    result = subprocess.run(
        [sys.executable, "-c", source], capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False
    )
    assert result.returncode == 0, result.stderr
    return result.stdout


def wait_for_reader(pipe_path: str) -> int:
    """Open the named pipe for writing, as soon as another process reads it."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while True:
        try:
            return os.open(pipe_path, os.O_WRONLY | os.O_NONBLOCK)
        except OSError as error:
            if error.errno != errno.ENXIO or time.monotonic() > deadline:
                raise
            time.sleep(0.01)


def test_panic_is_an_exception() -> None:
    with pytest.raises(evalcmp.InternalError, match="the job sent no result"):
        _native.trigger_panic()
    assert evalcmp.load(BASELINE_LOG).case_count == 5


def test_other_threads_run_during_a_call() -> None:
    os.mkfifo("pipe")
    script = """
import threading, evalcmp
def write_run():
    with open("pipe", "w") as pipe:
        pipe.write('{"case": "refund", "passed": true}')
threading.Thread(target=write_run).start()
print(evalcmp.load("pipe").case_count)
"""
    assert run_script(script) == "1\n"


@pytest.mark.parametrize(
    ("command", "is_python_error"),
    [([sys.executable, "-c", "import evalcmp; evalcmp.load('pipe')"], True), ([COMMAND, "show", "pipe"], False)],
)
def test_interrupt_ends_a_call_that_never_finishes(command: list[str], is_python_error: bool) -> None:
    os.mkfifo("pipe")
    # A test runner that was started in the background ignores SIGINT, and its children would inherit that.
    previous_handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        signal.signal(signal.SIGINT, previous_handler)
        descriptor = wait_for_reader("pipe")
        try:
            process.send_signal(signal.SIGINT)
            _, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
        finally:
            os.close(descriptor)
    assert process.returncode == -signal.SIGINT
    assert ("KeyboardInterrupt" in stderr) == is_python_error


def test_forked_process_can_use_the_thread_pool() -> None:
    write_lines("run.jsonl", ({"id": index, "recall": 0.5} for index in range(10_000)))
    script = """
import os, evalcmp
def compare_runs():
    return evalcmp.compare("run.jsonl", "run.jsonl", case_column="id", check_column="recall").passed
compare_runs()
if os.fork() == 0:
    os._exit(0 if compare_runs() else 1)
print(os.wait()[1])
"""
    assert run_script(script) == "0\n"


def test_import_needs_no_optional_package() -> None:
    script = "import sys, evalcmp; print({'pandas', 'polars', 'numpy', 'pytest', 'pydantic'} & set(sys.modules))"
    assert run_script(script) == "set()\n"


def test_command_has_the_exit_codes_of_the_binary() -> None:
    assert run_command("diff", BASELINE_LOG, BASELINE_LOG).returncode == 0
    assert run_command("diff", BASELINE_LOG, CURRENT_LOG).returncode == 1
    assert run_command("diff", BASELINE_LOG, "missing").returncode == 2
    assert run_command("--unknown").returncode == 2
    assert run_command("--version").stdout == f"evalcmp {evalcmp.__version__}\n"


def test_closed_pipe_keeps_the_exit_code() -> None:
    read_descriptor, write_descriptor = os.pipe()
    os.close(read_descriptor)
    command: list[str | Path] = [COMMAND, "diff", BASELINE_LOG, CURRENT_LOG]
    result = subprocess.run(command, stdout=write_descriptor, stderr=subprocess.PIPE, check=False)
    os.close(write_descriptor)
    assert (result.returncode, result.stderr) == (1, b"")
