from django.db import migrations


class Migration(migrations.Migration):
    """Compressing a stage's arrays would take longer than writing them."""

    dependencies = [("blobs", "0001_initial")]
    operations = [migrations.RunSQL("ALTER TABLE blobs_part ALTER data SET STORAGE EXTERNAL", migrations.RunSQL.noop)]
