"""What each role may do. A permission falls into a role by its name, and one that no rule names is the managers'."""

from django.contrib.auth.backends import ModelBackend
from django.contrib.auth.models import AnonymousUser, User
from django.db.models import Model

from linkserver.accounts.models import Role

# A viewer may view whatever these apps hold.
VIEWED = {
    "datasets",
    "decisions",
    "embeddings",
    "evaluation",
    "jobs",
    "linking",
    "reimports",
    "review",
    "training",
    "vocabulary",
}
# A reviewer may also do anything in these apps, or to these models.
REVIEWED = {"decisions", "review", "vocabulary", "training.annotatedalignment"}


def role_of(user: User | AnonymousUser) -> Role | None:
    """A manager is Django's superuser."""
    if user.is_superuser:
        return Role.MANAGER
    membership = getattr(user, "membership", None)
    return Role(membership.role) if membership else None


def allows(role: Role | None, permission: str) -> bool:
    app, _, codename = permission.partition(".")
    action, _, model = codename.partition("_")
    if action == "view" and app in VIEWED:
        return role is not None
    if app in REVIEWED or f"{app}.{model}" in REVIEWED:
        return role in (Role.REVIEWER, Role.MANAGER)
    return role == Role.MANAGER


class RoleBackend(ModelBackend):
    """Answers `user.has_perm` from the role alone, with no query of its own."""

    def get_user(self, user_id: int) -> User | None:
        return User.objects.select_related("membership").filter(pk=user_id, is_active=True).first()

    def has_perm(self, user_obj: User | AnonymousUser, perm: str, obj: Model | None = None) -> bool:
        return user_obj.is_active and allows(role_of(user_obj), perm)

    def has_module_perms(self, user_obj: User | AnonymousUser, app_label: str) -> bool:
        return self.has_perm(user_obj, f"{app_label}.view_")
