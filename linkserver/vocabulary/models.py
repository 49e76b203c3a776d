from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from linkage_core.tables.limits import MAX_GENERATION, MAX_NAME_LENGTH, MAX_TERM_LENGTH


class Artist(models.Model):
    name = models.CharField(_("name"), max_length=MAX_NAME_LENGTH)
    aliases = models.TextField(
        _("other names"),
        max_length=20_000,
        blank=True,
        help_text=_("One per line, in any script: the romanised name, art names, other spellings."),
    )
    generation = models.PositiveSmallIntegerField(
        _("generation"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_GENERATION)],
        help_text=_("2 for Hiroshige II. Leave it empty for the first or only bearer of the name."),
    )

    class Meta:
        verbose_name = _("artist")
        verbose_name_plural = _("artists in the authority list")
        constraints = (
            models.UniqueConstraint(fields=["name", "generation"], nulls_distinct=False, name="one_entry_per_artist"),
        )

    def __str__(self) -> str:
        return self.name


class GlossaryTerm(models.Model):
    japanese = models.CharField(_("Japanese"), max_length=MAX_TERM_LENGTH)
    english = models.CharField(_("English"), max_length=MAX_TERM_LENGTH)
    correct = models.BooleanField(
        _("right"), default=True, help_text=_("Switch it off to say that these two must never be taken for each other.")
    )

    class Meta:
        verbose_name = _("glossary term")
        verbose_name_plural = _("glossary terms")
        constraints = (models.UniqueConstraint(fields=["japanese", "english"], name="one_verdict_per_translation"),)

    def __str__(self) -> str:
        return f"{self.japanese} ↔ {self.english}"
