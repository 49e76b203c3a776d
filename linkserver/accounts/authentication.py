from django.contrib.auth.models import User
from django.utils.translation import gettext as _
from rest_framework import authentication, exceptions

from linkserver.accounts.models import Token
from linkserver.accounts.request_rate import admit


class TokenAuthentication(authentication.TokenAuthentication):
    """`Authorization: Token …`, looked up by digest."""

    def authenticate_credentials(self, key: str) -> tuple[User, Token]:
        token = (
            Token.objects.select_related("user__membership")
            .filter(digest=Token.digest_of(key), user__is_active=True)
            .first()
        )
        if token is None:
            raise exceptions.AuthenticationFailed(_("This token is not valid."))
        admit(token)
        return token.user, token
