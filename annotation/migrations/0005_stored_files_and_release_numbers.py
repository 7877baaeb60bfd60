import django.db.models.deletion
from django.db import migrations, models


def number_existing_releases(apps, schema_editor):
    """A release that has been made keeps its name, which its primary key gave it."""
    releases = apps.get_model("annotation", "Transfer").objects.filter(kind="release", state="done")
    releases.update(release_number=models.F("pk"))
    counters = apps.get_model("annotation", "ReleaseCounter").objects
    for campaign_id, last_number in releases.values_list("campaign").annotate(models.Max("pk")):
        counters.create(campaign_id=campaign_id, last_number=last_number)


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0004_decisions_by_commands'),
    ]

    operations = [
        migrations.CreateModel(
            name='StoredFile',
            fields=[
                ('name', models.CharField(max_length=200, primary_key=True, serialize=False)),
                ('size', models.BigIntegerField()),
                ('sha256', models.CharField(max_length=64)),
                ('frames_sha256', models.CharField(blank=True, max_length=64)),
                ('is_backfilled', models.BooleanField(default=False)),
            ],
        ),
        migrations.AddField(
            model_name='clip',
            name='video_id',
            field=models.TextField(blank=True, default=''),
        ),
        migrations.AddField(
            model_name='transfer',
            name='release_number',
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.CreateModel(
            name='ReleaseCounter',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('last_number', models.PositiveIntegerField(default=0)),
                ('campaign', models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='annotation.campaign')),
            ],
        ),
        migrations.RunPython(number_existing_releases, migrations.RunPython.noop),
    ]
