import django.db.models.deletion
from django.db import migrations, models

from newsglass.store.records.models.documents import new_token


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("fingerprint", models.BinaryField(max_length=16)),
                ("external_id", models.TextField(null=True)),
                ("title", models.TextField()),
                ("url", models.TextField(null=True)),
                ("authors", models.JSONField(default=list)),
                ("tags", models.JSONField(default=list)),
                ("published", models.CharField(max_length=48, null=True)),
                ("declared_language", models.CharField(max_length=8, null=True)),
                ("fields", models.JSONField(default=dict)),
                ("characters", models.PositiveIntegerField()),
                ("added", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Corpus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=64, unique=True)),
                ("token", models.CharField(default=new_token, max_length=8)),
                ("generation", models.CharField(default=new_token, max_length=8)),
            ],
        ),
        migrations.CreateModel(
            name="Job",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("corpus", models.CharField(max_length=64)),
                ("kind", models.CharField(max_length=32)),
                ("request", models.JSONField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="queued",
                        max_length=16,
                    ),
                ),
                ("cancel_requested", models.BooleanField(default=False)),
                ("stage", models.TextField(blank=True)),
                ("progress", models.FloatField(default=0)),
                ("summary", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("finished", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Body",
            fields=[
                (
                    "document",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="records.document",
                    ),
                ),
                ("text", models.TextField()),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="corpus",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=new_token, max_length=8)),
                ("size", models.PositiveIntegerField()),
                ("known_languages", models.JSONField(default=dict)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="segment",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="records.segment"),
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="source",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="records.source"),
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("custom_name", models.CharField(blank=True, max_length=200)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.CreateModel(
            name="TopicModel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("language", models.CharField(max_length=8)),
                ("file", models.CharField(max_length=80)),
                ("documents", models.PositiveIntegerField()),
                ("requested_topics", models.PositiveIntegerField(null=True)),
                ("seed", models.PositiveBigIntegerField()),
                ("inputs", models.CharField(max_length=64)),
                ("topics", models.JSONField()),
                ("themes", models.JSONField()),
                ("trained", models.DateTimeField(auto_now_add=True)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("corpus", "name"), name="one_source_per_name"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("corpus", "fingerprint"), name="one_document_per_fingerprint"),
        ),
    ]
