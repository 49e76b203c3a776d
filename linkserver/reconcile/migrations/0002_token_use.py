from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("reconcile", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="servicetoken",
            name="used_at",
            field=models.DateTimeField(editable=False, null=True),
        ),
    ]
