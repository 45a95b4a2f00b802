"""Readers turn words into parts. Use a model as one, or write and check your own."""

from timereader._read.builtin import BuiltinReader as _BuiltinReader
from timereader._read.conformance import check_reader
from timereader._read.model import ModelReader
from timereader._read.port import Reader, ReaderError, Reading

__all__ = ["ModelReader", "Reader", "ReaderError", "Reading", "builtin_reader", "check_reader"]


def builtin_reader() -> Reader:
    """The built-in reader as an object, to wrap or to call. Its `read` takes any language that has a grammar."""
    return _BuiltinReader()
