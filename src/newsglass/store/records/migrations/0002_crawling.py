import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BinaryField(max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Crawl",
            fields=[
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="records.corpus",
                    ),
                ),
                ("state", models.CharField(default="on", max_length=8)),
                ("outcomes", models.JSONField(default=dict)),
            ],
        ),
        migrations.CreateModel(
            name="Crawler",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("expires", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Host",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(unique=True)),
                ("crawler", models.BigIntegerField(null=True)),
                ("ready", models.FloatField(default=0)),
                ("resting", models.FloatField(default=0)),
                ("failures", models.PositiveIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BinaryField(max_length=16)),
                ("url", models.TextField()),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("start", "Start"),
                            ("feed", "Feed"),
                            ("sitemap", "Sitemap"),
                            ("guess", "Guess"),
                            ("page", "Page"),
                        ],
                        max_length=8,
                    ),
                ),
                ("depth", models.PositiveSmallIntegerField(default=0)),
                ("item", models.JSONField(default=dict)),
                ("stamps", models.JSONField(default=dict)),
                ("due", models.FloatField(null=True)),
                ("rank", models.FloatField()),
                ("interval", models.FloatField(null=True)),
                ("crawler", models.BigIntegerField(null=True)),
                ("location", models.TextField(blank=True)),
                ("redirects", models.PositiveSmallIntegerField(default=0)),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("etag", models.TextField(blank=True)),
                ("modified", models.TextField(blank=True)),
                ("was_read", models.BooleanField(default=False)),
                ("outcome", models.CharField(blank=True, max_length=16)),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("group", models.TextField()),
            ],
        ),
        migrations.CreateModel(
            name="Original",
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
                ("url", models.TextField()),
                ("content_type", models.TextField()),
                ("html", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("segment", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="RobotsFile",
            fields=[
                ("origin", models.TextField(primary_key=True, serialize=False)),
                ("text", models.TextField()),
                ("fetched", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="Subscription",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("named", models.BooleanField(default=False)),
                ("url", models.TextField()),
                ("credentials", models.TextField(blank=True)),
                ("groups", models.JSONField(default=list)),
                ("include", models.JSONField(default=list)),
                ("exclude", models.JSONField(default=list)),
                ("since", models.DateField(null=True)),
                ("added", models.FloatField()),
                ("kind", models.CharField(blank=True, max_length=8)),
                ("sites", models.JSONField(default=list)),
                ("has_feeds", models.BooleanField(default=False)),
                ("archive_taken", models.PositiveIntegerField(default=0)),
                ("last_poll", models.FloatField(null=True)),
                ("last_article", models.FloatField(null=True)),
                ("last_title", models.TextField(blank=True)),
                ("error", models.TextField(blank=True)),
                ("error_at", models.FloatField(null=True)),
            ],
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(condition=models.Q(("url__isnull", False)), fields=["url"], name="document_by_url"),
        ),
        migrations.AddField(
            model_name="alias",
            name="corpus",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
        ),
        migrations.AddField(
            model_name="alias",
            name="document",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document"),
        ),
        migrations.AddField(
            model_name="crawler",
            name="corpus",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
        ),
        migrations.AddField(
            model_name="link",
            name="corpus",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
        ),
        migrations.AddField(
            model_name="link",
            name="host",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, to="records.host"),
        ),
        migrations.AddField(
            model_name="membership",
            name="source",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.source"),
        ),
        migrations.AddField(
            model_name="revision",
            name="corpus",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
        ),
        migrations.AddField(
            model_name="revision",
            name="document",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document"),
        ),
        migrations.AddField(
            model_name="subscription",
            name="corpus",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
        ),
        migrations.AddField(
            model_name="subscription",
            name="source",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.source"),
        ),
        migrations.AddField(
            model_name="link",
            name="subscription",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.subscription"),
        ),
        migrations.AddConstraint(
            model_name="alias",
            constraint=models.UniqueConstraint(fields=("key", "corpus"), name="one_document_per_alias"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("source", "group"), name="one_membership_per_group"),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(
                condition=models.Q(("due__isnull", False)), fields=["corpus", "host", "rank", "due"], name="waiting"
            ),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(condition=models.Q(("crawler__isnull", False)), fields=["crawler"], name="leased"),
        ),
        migrations.AddIndex(
            model_name="link",
            index=models.Index(
                condition=models.Q(("interval__isnull", False)), fields=["subscription", "role"], name="polled"
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(fields=("key", "corpus"), name="one_link_per_address"),
        ),
    ]
