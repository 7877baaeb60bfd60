import django.db.models.deletion
from django.db import migrations, models


def recount_reviewed_captions(apps, schema_editor):
    """A correction now counts as a review before the caption has a verdict."""
    captions = apps.get_model("annotation", "Caption")._base_manager.exclude(worker=None)
    members = apps.get_model("annotation", "Membership").objects
    reviewed = captions.filter(models.Q(basis="read") | models.Q(corrected=True))
    is_faulted = models.Q(corrected=True) | models.Q(status="rejected")
    counts = reviewed.values_list("worker").annotate(
        models.Count("pk"), n=models.Count("pk", filter=is_faulted)
    )
    for worker_id, reviewed_count, faulted_count in list(counts):
        members.filter(pk=worker_id).update(reviewed=reviewed_count, faulted=faulted_count)


class Migration(migrations.Migration):
    dependencies = [
        ("annotation", "0003_crowd_identity"),
    ]

    operations = [
        migrations.AlterField(
            model_name="decision",
            name="kind",
            field=models.CharField(
                choices=[
                    ("approve", "Approved"),
                    ("reject", "Rejected"),
                    ("correct", "Corrected"),
                    ("replace", "Replaced"),
                    ("keep", "Kept a reported clip"),
                    ("remove", "Removed a reported clip"),
                    ("amend", "Amended by its worker"),
                    ("reopen", "Sent back to review"),
                    ("import", "Updated by an import"),
                    ("join", "Made surplus: one person, two captions"),
                    ("undo", "Undid a decision"),
                ],
                max_length=8,
            ),
        ),
        migrations.AlterField(
            model_name="decision",
            name="reviewer",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="decisions",
                to="annotation.membership",
            ),
        ),
        migrations.RunPython(recount_reviewed_captions, migrations.RunPython.noop),
    ]
