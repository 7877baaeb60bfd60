import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0002_audit_index"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="accepted_identifiers",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="batch",
            name="submission_id",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="membership",
            name="primary",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="aliases",
                to="annotation.membership",
            ),
        ),
    ]
