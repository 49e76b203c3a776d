from typing import Any

from django.contrib import admin
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext_lazy as _
from unfold.forms import AuthenticationForm

from linkserver.accounts import throttling


class SignInForm(AuthenticationForm):
    error_messages = AuthenticationForm.error_messages | {
        "invalid_login": _("The name or the password is wrong. A manager can give you a new password."),
        "throttled": _("Too many wrong passwords. Try again in %(minutes)s minutes, or ask a manager for a new one."),
    }

    def clean(self) -> dict[str, Any]:
        if self.errors:  # no password will be tried
            return self.cleaned_data
        try:
            with throttling.attempt(self.request, self.cleaned_data["username"]):
                return super().clean()
        except throttling.TooManyAttempts:
            minutes = throttling.WINDOW.seconds // 60
            raise ValidationError(self.error_messages["throttled"], "throttled", {"minutes": minutes}) from None


def sign_in(request: HttpRequest) -> HttpResponse:
    response = admin.site.login(request)
    form = getattr(response, "context_data", {}).get("form")
    if form is None and request.method == "POST" and request.user.is_authenticated:
        throttling.remember_browser(request, response, request.user.get_username())
    elif form and form.has_error(NON_FIELD_ERRORS, "throttled"):
        response.status_code = 429
    return response
