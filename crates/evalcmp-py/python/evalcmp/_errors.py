"""The exceptions of the package."""


class Error(Exception):
    """The base class of every error. A failed gate is a result, not an error."""


class ArgumentError(Error, TypeError):
    """A keyword is unknown, or an argument cannot be used as given."""


class ConfigError(Error, ValueError):
    """A setting, the policy file, a split or a case manifest is invalid."""


class LoadError(Error):
    """A run cannot be read."""


class CompareError(Error):
    """The runs cannot be compared or ranked, or the policy does not apply to them."""


class SnapshotError(Error):
    """A run is not fit to be a baseline."""


class FileError(Error):
    """A file other than a run cannot be read or written, or a path cannot be read from git."""


class ReportError(Error):
    """A report directory cannot be written, or fails verification."""


class InternalError(Error):
    """The library panicked, or could not start a thread."""
