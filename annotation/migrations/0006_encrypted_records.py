from django.db import migrations, models


class Migration(migrations.Migration):

    dependencies = [
        ('annotation', '0005_stored_files_and_release_numbers'),
    ]

    operations = [
        migrations.CreateModel(
            name='EncryptedRecord',
            fields=[
                ('key_digest', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('ciphertext', models.TextField()),
                ('expires_at', models.DateTimeField(db_index=True)),
            ],
        ),
    ]
