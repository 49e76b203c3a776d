"""Colleagues and their API tokens. A user is never deleted, since decisions bear their name."""

from django.contrib.auth.models import User
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import IntegrityError, transaction
from django.utils.crypto import get_random_string

from linkage_core.errors import InputError, gettext_noop
from linkserver.accounts import throttling
from linkserver.accounts.models import Membership, Role, SignInAttempt, Token
from linkserver.accounts.permissions import require

FIRST_USER = "admin"


def random_password() -> str:
    return get_random_string(20, "abcdefghjkmnpqrstuvwxyzABCDEFGHJKMNPQRSTUVWXYZ23456789")  # no look-alikes


def create_first_user() -> str | None:
    """The new user's password, or None if there are users already."""
    if User.objects.exists():
        return None
    password = random_password()
    User.objects.create_superuser(FIRST_USER, password=password)
    return password


def active_user(name: str) -> User:
    user = User.objects.filter(username=name, is_active=True).first()
    if user is None:
        managers = User.objects.filter(is_superuser=True, is_active=True).order_by("username")
        raise InputError(
            gettext_noop("There is no active user called “%(name)s”. The managers are: %(managers)s."),
            name=name,
            managers=", ".join(managers.values_list("username", flat=True)),
        )
    return user


@transaction.atomic
def add_colleague(user: User, name: str, role: str, password: str) -> User:
    require(user, "auth.add_user")
    taken = InputError(gettext_noop("There is already a colleague called “%(name)s”."), name=name)
    if User.objects.filter(username__iexact=name).exists():
        raise taken
    try:
        colleague = User.objects.create_user(name, is_staff=True)
    except IntegrityError as error:
        raise taken from error
    change_role(user, colleague, role)
    set_password(user, colleague, password)
    return colleague


@transaction.atomic
def change_role(user: User, colleague: User, role: str) -> None:
    require(user, "auth.change_user")
    colleague.is_superuser = role == Role.MANAGER
    if colleague.is_superuser:
        Membership.objects.filter(user=colleague).delete()
    else:
        _require_another_manager(colleague)
        Membership.objects.update_or_create(user=colleague, defaults={"role": Role(role)})
    colleague.save(update_fields=["is_superuser"])


@transaction.atomic
def set_active(user: User, colleague: User, active: bool) -> None:
    """While a colleague is not active, their sessions and tokens let nobody in."""
    require(user, "auth.change_user")
    if not active:
        _require_another_manager(colleague)
    colleague.is_active = active
    colleague.save(update_fields=["is_active"])


def set_password(user: User, colleague: User, password: str) -> None:
    """It ends the colleague's sessions."""
    require(user, "auth.change_user")
    try:
        validate_password(password, colleague)
    except ValidationError as error:
        raise InputError("%(complaints)s", complaints=" ".join(error.messages)) from error
    _save_password(colleague, password)
    throttling.forget(colleague.username)


def reset_password(name: str) -> str:
    """For whoever runs the server, who needs no permission. Nothing keeps them from signing in at once."""
    password = random_password()
    _save_password(active_user(name), password)
    SignInAttempt.objects.all().delete()
    return password


def create_token(user: User, owner: User, name: str = "") -> str:
    """The new token's secret, which cannot be read back later."""
    if user != owner:
        require(user, "accounts.add_token")
    return Token.issue(user=owner, name=name)


def revoke_token(user: User, token: Token) -> None:
    if token.user_id != user.pk:
        require(user, "accounts.delete_token")
    token.delete()


def _save_password(user: User, password: str) -> None:
    user.set_password(password)
    user.save(update_fields=["password"])


def _require_another_manager(colleague: User) -> None:
    """The locks keep two managers from removing each other at once."""
    managers = User.objects.select_for_update(no_key=True).filter(is_superuser=True, is_active=True).order_by("pk")
    if list(managers) == [colleague]:
        raise InputError(
            gettext_noop("%(name)s is the only manager. Make someone else a manager first."), name=colleague.username
        )
