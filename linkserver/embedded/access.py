"""The database for a short command, whether or not the server is running."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager

from linkage_core.errors import InputError
from linkserver.embedded import connections
from linkserver.embedded.folder import AlreadyRunning, exclusive_use
from linkserver.embedded.stores import running_stores
from linkserver.home import Home


@contextmanager
def database_access() -> Iterator[None]:
    with database_of_any_release():
        from linkserver.embedded.upgrading import check_up_to_date

        check_up_to_date()
        yield


@contextmanager
def database_of_any_release() -> Iterator[None]:
    home = Home.from_environment()
    # Path.exists raises in a closed folder.
    if not os.environ.get("DATABASE_URL") and not os.path.exists(home.database):  # noqa: PTH110
        raise InputError("There is no database in %(home)s yet: run “linkserver serve” first.", home=str(home.path))
    with database(say=lambda _: None):
        from linkserver.backups.schema import applied_migrations

        if not applied_migrations():
            raise InputError("The database is empty: run “linkserver serve”, and wait until it is ready.")
        yield


@contextmanager
def database(say: Callable[[str], None]) -> Iterator[None]:
    """The embedded one is made if there is none."""
    home = Home.from_environment()
    with ExitStack() as stack:
        connections.set_up_django()
        if not os.environ.get("DATABASE_URL"):
            try:
                stack.enter_context(exclusive_use(home))
            except AlreadyRunning:
                pass
            else:
                stack.enter_context(running_stores(home, say))
        connections.connect_to_database()
        yield
