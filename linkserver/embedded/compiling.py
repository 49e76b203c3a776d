"""The first start of an installation compiles, so that the first job does not seem to hang."""

from collections.abc import Callable

from linkage_core.errors import InputError
from linkage_core.warm_up import is_warm
from linkserver.embedded.application import PYTHON
from linkserver.embedded.process import Process
from linkserver.home import Home


def compile_once(home: Home, say: Callable[[str], None]) -> None:
    if not is_warm():
        say("Compiling the Japanese dictionaries and the matching code (a minute or two, this once)")
        compiler = Process("the compiler", [*PYTHON, "linkage_core.warm_up"], home.logs / "compiler.log")
        if not compiler.run():
            raise InputError("Could not compile: see %(log)s.", log=str(compiler.log))
