import hashlib
import secrets
from datetime import timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    VIEWER = "viewer", _("Viewer")
    REVIEWER = "reviewer", _("Reviewer")
    MANAGER = "manager", _("Manager")


class Membership(models.Model):
    """The role of a user who is not a manager."""

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True)
    role = models.CharField(choices=Role)

    class Meta:
        default_permissions = ()
        constraints = (models.CheckConstraint(condition=~models.Q(role=Role.MANAGER), name="managers_are_superusers"),)


class SignInAttempt(models.Model):
    """One that failed or is under way, counted against `key`."""

    key = models.CharField(max_length=64, db_index=True)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        default_permissions = ()


class HashedToken(models.Model):
    """Only its digest is kept, so a copy of the database lets nobody in."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, verbose_name=_("user"))
    name = models.CharField(max_length=200, blank=True)  # who or what it was made for
    digest = models.CharField(max_length=64, unique=True, editable=False)
    prefix = models.CharField(_("starts with"), max_length=8, editable=False)
    created_at = models.DateTimeField(_("created"), auto_now_add=True)
    used_at = models.DateTimeField(null=True, editable=False)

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

    def note_use(self) -> None:
        """To the minute, so that most requests write nothing."""
        now = timezone.now()
        if self.used_at is None or now - self.used_at > timedelta(minutes=1):
            type(self)._default_manager.filter(pk=self.pk).update(used_at=now)


class Token(HashedToken):
    class Meta:
        verbose_name = _("API token")
        verbose_name_plural = _("API tokens")
