import django.db.models.deletion
from django.db import migrations, models

import linkserver.database


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Dataset",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("columns", linkserver.database.ExactJSONField(default=list)),
                ("roles", models.JSONField(default=list)),
                (
                    "language",
                    models.CharField(
                        blank=True, choices=[("ja", "Japanese"), ("en", "English or other")], verbose_name="language"
                    ),
                ),
                ("record_count", models.IntegerField(default=0, verbose_name="records")),
                ("imported_at", models.DateTimeField(null=True, verbose_name="imported")),
                (
                    "job",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="jobs.job"),
                ),
            ],
            options={
                "verbose_name": "dataset",
                "verbose_name_plural": "datasets",
            },
        ),
        migrations.CreateModel(
            name="Record",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source_id", models.TextField(db_collation="C")),
                ("cells", linkserver.database.ExactJSONField()),
                (
                    "dataset",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="records",
                        to="datasets.dataset",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
                "constraints": [models.UniqueConstraint(fields=("dataset", "source_id"), name="one_record_per_id")],
            },
        ),
    ]
