import hashlib
import secrets

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _


class HashedToken(models.Model):
    """Only its digest is kept, so a copy of the database lets nobody in."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, verbose_name=_("user"))
    digest = models.CharField(max_length=64, unique=True, editable=False)
    prefix = models.CharField(_("starts with"), max_length=8, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"{self.prefix}…"

    @classmethod
    def issue(cls, **fields: object) -> str:
        secret = secrets.token_hex(32)
        cls._default_manager.create(digest=cls.digest_of(secret), prefix=secret[:8], **fields)
        return secret

    @staticmethod
    def digest_of(secret: str) -> str:
        # Unlike a password, the secret is too random to guess, so a fast hash is enough.
        return hashlib.sha256(secret.encode()).hexdigest()


class Token(HashedToken):
    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")
