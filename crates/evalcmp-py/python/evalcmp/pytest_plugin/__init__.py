"""The pytest plugin: the fixture `record_case`, and options that gate a test run against a baseline."""

from evalcmp.pytest_plugin._hooks import pytest_addoption, pytest_configure, record_case

__all__ = ["pytest_addoption", "pytest_configure", "record_case"]
