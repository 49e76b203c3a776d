from django.contrib.auth.models import User
from django.utils.crypto import get_random_string

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts.models import Token
from linkserver.accounts.permissions import require

FIRST_USER = "admin"


def create_first_user() -> str | None:
    """The new user's password, or None if there are users already."""
    if User.objects.exists():
        return None
    password = get_random_string(20, "abcdefghjkmnpqrstuvwxyzABCDEFGHJKMNPQRSTUVWXYZ23456789")  # no look-alikes
    User.objects.create_superuser(FIRST_USER, password=password)
    return password


def active_user(name: str) -> User:
    user = User.objects.filter(username=name, is_active=True).first()
    if user is None:
        raise InputError(gettext_noop("There is no active user called “%(name)s”."), name=name)
    return user


def create_token(user: User, owner: User) -> str:
    """The new token's secret, which cannot be read back later."""
    if user != owner:
        require(user, "accounts.add_token")
    return Token.issue(user=owner)
