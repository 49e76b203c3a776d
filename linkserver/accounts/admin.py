"""The page of colleagues takes the place of Django's users and groups."""

from django.contrib import admin
from django.contrib.auth import admin as _registers_them  # noqa: F401
from django.contrib.auth.models import Group, User

admin.site.unregister([User, Group])
