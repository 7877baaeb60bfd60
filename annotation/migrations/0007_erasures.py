from django.db import migrations, models
from django.utils import timezone


def record_earlier_erasures(apps, schema_editor):
    """Their names and options were not stored, so they get the erase page's defaults."""
    erasure_model = apps.get_model("annotation", "Erasure")
    members = apps.get_model("annotation", "Membership").objects.filter(standing="erased")
    erasure_model.objects.bulk_create(
        erasure_model(campaign_slug=slug, pseudonym=pseudonym, in_notes=True, created_at=timezone.now())
        for slug, pseudonym in members.values_list("campaign__slug", "pseudonym")
    )


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0006_encrypted_records"),
    ]

    operations = [
        migrations.CreateModel(
            name="Erasure",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("campaign_slug", models.SlugField(allow_unicode=True, db_index=False)),
                ("pseudonym", models.CharField(max_length=16)),
                ("name_digest", models.CharField(blank=True, max_length=64)),
                ("in_notes", models.BooleanField(default=False)),
                ("in_captions", models.BooleanField(default=False)),
                ("phrase_spans", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField()),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("campaign_slug", "pseudonym"), name="one_erasure_per_member"
                    )
                ],
            },
        ),
        migrations.RunPython(record_earlier_erasures, migrations.RunPython.noop),
    ]
