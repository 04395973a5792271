"""The `evalcmp` command."""

import signal
import sys

from evalcmp import _native


def main() -> int:
    """Run the command line of this process, with the signal dispositions that a native program has."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return _native.run_command(sys.argv)


if __name__ == "__main__":
    sys.exit(main())
