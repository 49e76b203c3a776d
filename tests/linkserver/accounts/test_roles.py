import pytest
from django.contrib.auth.models import Permission
from django.core.exceptions import PermissionDenied

from linkserver.accounts import services
from linkserver.accounts.models import Role, Token
from linkserver.accounts.roles import allows

PASSWORD = "plum garden at Kameido"


@pytest.mark.parametrize(
    ("permission", "least"),
    [
        ("datasets.view_dataset", Role.VIEWER),
        ("decisions.view_decision", Role.VIEWER),
        ("decisions.add_decision", Role.REVIEWER),
        ("training.change_annotatedalignment", Role.REVIEWER),
        ("vocabulary.delete_artist", Role.REVIEWER),
        ("training.add_trainedmodel", Role.MANAGER),
        ("datasets.delete_dataset", Role.MANAGER),
        ("jobs.change_job", Role.MANAGER),
        ("auth.view_user", Role.MANAGER),
        ("accounts.view_token", Role.MANAGER),
        ("backups.view_backup", Role.MANAGER),
        ("", Role.MANAGER),
    ],
)
def test_each_permission_starts_at_one_role(permission, least):
    ladder = [None, *Role]
    assert [role for role in ladder if allows(role, permission)] == ladder[ladder.index(least) :]


def test_only_the_role_grants(colleague):
    user = colleague("viewer")
    user.user_permissions.add(Permission.objects.get(codename="add_decision"))
    assert not user.has_perm("decisions.add_decision")


def test_the_services_refuse_a_reviewer(colleague, admin):
    user = colleague("reviewer")
    for service, *arguments in (
        (services.add_colleague, "Sato", "manager", PASSWORD),
        (services.change_role, user, "manager"),
        (services.set_active, admin, False),
        (services.set_password, admin, PASSWORD),
        (services.create_token, admin),
        (services.revoke_token, Token(user=admin)),
    ):
        with pytest.raises(PermissionDenied):
            service(user, *arguments)
