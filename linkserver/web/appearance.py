"""Unfold's settings: the name, the colours and the menu."""

from typing import Any

from django.templatetags.static import static
from django.urls import reverse_lazy
from django.utils.translation import gettext_lazy as _

PRUSSIAN_BLUE = {
    "50": "oklch(97.5% .012 245)",
    "100": "oklch(94% .028 245)",
    "200": "oklch(88.5% .052 245)",
    "300": "oklch(80% .085 245)",
    "400": "oklch(71% .115 246)",
    "500": "oklch(64% .13 248)",
    "600": "oklch(48% .125 251)",
    "700": "oklch(42% .11 253)",
    "800": "oklch(36% .09 254)",
    "900": "oklch(30% .07 255)",
    "950": "oklch(23% .05 256)",
}


def _list_of(model: str, title: object, icon: str) -> dict[str, Any]:
    app, name = model.split(".")
    return {
        "title": title,
        "icon": icon,
        "link": reverse_lazy(f"admin:{app}_{name}_changelist"),
        "permission": lambda request: request.user.has_perm(f"{app}.view_{name}"),
    }


UNFOLD = {
    "SITE_TITLE": "linkserver",
    "SITE_HEADER": "linkserver",
    "SITE_SYMBOL": "join_inner",
    "SITE_URL": None,
    "SITE_FAVICONS": [{"rel": "icon", "type": "image/svg+xml", "href": lambda _: static("web/icon.svg")}],
    "LOGIN": {"form": "linkserver.accounts.sign_in.SignInForm"},
    "COLORS": {"primary": PRUSSIAN_BLUE},
    "STYLES": [
        lambda _: static("web/pages.css"),
        lambda _: static("datasets/pictures.css"),
        lambda _: static("datasets/tables.css"),
    ],
    "SCRIPTS": [
        lambda _: static("web/submit_once.js"),
        lambda _: static("web/connection.js"),
        lambda _: static("web/frame.js"),
        lambda _: static("datasets/pictures.js"),
    ],
    "SIDEBAR": {
        "navigation": [
            {
                "items": [
                    {"title": _("Home"), "icon": "home", "link": reverse_lazy("admin:index")},
                    _list_of("datasets.dataset", _("Datasets"), "table"),
                    _list_of("linking.linkage", _("Linkages"), "join_inner"),
                    _list_of("decisions.decision", _("Decisions"), "fact_check"),
                    _list_of("jobs.job", _("Jobs"), "pending_actions"),
                ]
            },
            {
                "separator": True,
                "items": [
                    _list_of("vocabulary.artist", _("Authority list"), "palette"),
                    _list_of("vocabulary.glossaryterm", _("Glossary"), "translate"),
                ],
            },
            {
                "title": _("Advanced"),
                "separator": True,
                "collapsible": True,
                "items": [
                    _list_of("training.annotatedalignment", _("Annotated alignments"), "compare_arrows"),
                    _list_of("training.trainedmodel", _("Alignment models"), "model_training"),
                    _list_of("embeddings.corpus", _("Corpora"), "library_books"),
                    _list_of("embeddings.vectors", _("Word vectors"), "scatter_plot"),
                    _list_of("embeddings.mapping", _("Mappings"), "transform"),
                    _list_of("evaluation.evaluation", _("Evaluations"), "monitoring"),
                ],
            },
            {
                "separator": True,
                "items": [
                    {
                        "title": _("Colleagues"),
                        "icon": "group",
                        "link": reverse_lazy("colleagues"),
                        "permission": lambda request: request.user.has_perm("auth.view_user"),
                    },
                    {"title": _("Tokens"), "icon": "key", "link": reverse_lazy("tokens")},
                    {
                        "title": _("Backups"),
                        "icon": "backup",
                        "link": reverse_lazy("backups"),
                        "permission": lambda request: request.user.has_perm("backups.download_backup"),
                    },
                ],
            },
        ]
    },
}
