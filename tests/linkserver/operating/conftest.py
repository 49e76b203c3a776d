import pytest

from tests.linkserver.operating.outside import running_outside


@pytest.fixture(scope="session")
def outside():
    with running_outside() as running:
        yield running
