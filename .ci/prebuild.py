"""The build's hook: compiles each language, so that a first read need not."""

import shutil
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Prebuild(BuildHookInterface):
    def initialize(self, version, build_data):
        sys.path.insert(0, self.root)
        from timereader._read.grammar.loading import PREBUILT, prebuild

        if version == "editable":
            shutil.rmtree(PREBUILT, ignore_errors=True)
            PREBUILT.mkdir()
            prebuild(PREBUILT)
        else:
            self.folder = tempfile.TemporaryDirectory()
            prebuild(Path(self.folder.name))
            build_data["force_include"][self.folder.name] = PREBUILT.relative_to(Path(self.root).resolve()).as_posix()
