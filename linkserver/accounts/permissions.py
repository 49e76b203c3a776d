"""Services call `require`, so that a page and an endpoint cannot disagree on who may do what."""

from typing import TYPE_CHECKING, cast

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.permissions import SAFE_METHODS, BasePermission
from rest_framework.request import Request

if TYPE_CHECKING:
    from rest_framework.views import APIView


def require(user: User, permission: str) -> None:
    if not user.has_perm(permission):
        raise PermissionDenied(_("You do not have permission to do this."))


def acting_user(request: HttpRequest | Request) -> User:
    """The user of a request that has passed the sign-in check."""
    return cast(User, request.user)


class MayView(BasePermission):
    """Reading needs the view's `view_permission`; a view without one cannot be read. Services check the writing."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        if not request.user.is_authenticated:
            return False
        return request.method not in SAFE_METHODS or acting_user(request).has_perm(getattr(view, "view_permission", ""))
