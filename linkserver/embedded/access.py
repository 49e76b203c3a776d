"""The database for a short command, whether or not the server is running."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from linkage_core.errors import InputError
from linkserver.embedded import connections
from linkserver.embedded.folder import AlreadyRunning, exclusive_use
from linkserver.embedded.stores import running_stores
from linkserver.home import Home


@contextmanager
def database_access() -> Iterator[None]:
    home = Home.from_environment()
    embedded = not os.environ.get("DATABASE_URL")
    if embedded and not os.path.exists(home.database):  # noqa: PTH110 - Path.exists raises in a closed folder
        raise InputError("There is no database in %(home)s yet: run “linkserver serve” first.", home=str(home.path))
    with ExitStack() as stack:
        connections.set_up_django()
        if embedded:
            try:
                stack.enter_context(exclusive_use(home))
            except AlreadyRunning:
                pass
            else:
                stack.enter_context(running_stores(home, say=lambda _: None))
        connections.connect_to_database()
        connections.check_migrated()
        yield
