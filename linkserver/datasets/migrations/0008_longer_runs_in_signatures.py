from django.db import migrations


class Migration(migrations.Migration):
    """The reaper builds each index again."""

    dependencies = [
        ("datasets", "0007_search_index"),
    ]

    operations = [
        migrations.RunSQL("DELETE FROM datasets_index", migrations.RunSQL.noop),
    ]
