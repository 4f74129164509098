import uuid

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import newsglass.store.records.models.documents


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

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
                ("token", models.CharField(default=newsglass.store.records.models.documents.new_token, max_length=8)),
                (
                    "generation",
                    models.CharField(default=newsglass.store.records.models.documents.new_token, max_length=8),
                ),
                ("tone_offered", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="Segment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("token", models.CharField(default=newsglass.store.records.models.documents.new_token, max_length=8)),
                ("size", models.PositiveIntegerField()),
                ("known_languages", models.JSONField(default=dict)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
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
                ("again", models.JSONField(null=True)),
                ("documents", models.PositiveIntegerField(null=True)),
                ("unseen", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("started", models.DateTimeField(null=True)),
                ("finished", models.DateTimeField(db_index=True, null=True)),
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
                ("newest", models.PositiveBigIntegerField(default=0)),
                ("cause", models.CharField(default="first", max_length=16)),
                ("batch", models.CharField(blank=True, max_length=32)),
                ("comparison", models.JSONField(null=True)),
                ("in_use", models.BooleanField(default=False)),
                ("was_used", models.BooleanField(default=False)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
                (
                    "previous",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="records.topicmodel",
                    ),
                ),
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
            name="AlertRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("shared", models.BooleanField(default=False)),
                ("built_in", models.BooleanField(default=False)),
                ("kinds", models.JSONField()),
                ("sensitivity", models.CharField(max_length=8)),
                ("batch", models.DurationField(null=True)),
                ("paused", models.BooleanField(default=False)),
                ("started", models.DateTimeField()),
                ("checked", models.DateTimeField(null=True)),
                ("last_batch", models.DateTimeField(null=True)),
                ("problem", models.TextField(blank=True)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=16)),
                ("day", models.DateField(db_index=True)),
                ("content", models.JSONField()),
                ("trace", models.JSONField()),
                ("last_day", models.IntegerField(db_index=True)),
                ("dismissed", models.BooleanField(default=False)),
                ("raised", models.DateTimeField()),
                ("rule", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.alertrule")),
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
            name="StoryMember",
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
                ("story", models.BigIntegerField()),
                ("copies", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("shared", models.BooleanField(default=False)),
                ("kind", models.CharField(max_length=16)),
                ("address", models.TextField()),
                ("hears_failures", models.BooleanField(default=False)),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="alertrule",
            name="channels",
            field=models.ManyToManyField(related_name="+", to="records.channel"),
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
        migrations.AddField(
            model_name="document",
            name="corpus",
            field=models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
        ),
        migrations.CreateModel(
            name="Classifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("file", models.CharField(max_length=64)),
                ("threshold", models.FloatField(default=0.5)),
                ("applied", models.BooleanField(default=False)),
                ("trained", models.DateTimeField()),
                ("details", models.JSONField()),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.CreateModel(
            name="Alias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BinaryField(max_length=16)),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document")),
                (
                    "corpus",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="alertrule",
            name="corpus",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
        ),
        migrations.CreateModel(
            name="Crawler",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("expires", models.FloatField()),
                (
                    "corpus",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Criterion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("instructions", models.TextField(blank=True)),
                ("scale", models.CharField(max_length=16)),
                ("low", models.CharField(blank=True, max_length=40)),
                ("high", models.CharField(blank=True, max_length=40)),
                ("ready_tone", models.BooleanField(default=False)),
                ("words", models.JSONField(default=dict)),
                ("model", models.JSONField(null=True)),
                ("revision", models.CharField(max_length=32)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.AddField(
            model_name="alertrule",
            name="criterion",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="records.criterion"),
        ),
        migrations.CreateModel(
            name="Deletion",
            fields=[
                (
                    "segment",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="records.segment",
                    ),
                ),
                ("source", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="segment",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, to="records.segment"),
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(default=uuid.uuid4, max_length=200)),
                ("title", models.TextField()),
                ("text", models.TextField()),
                ("html", models.TextField(blank=True)),
                ("data", models.JSONField(default=dict)),
                (
                    "state",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("sent", "Sent"), ("failed", "Failed")],
                        default="waiting",
                        max_length=16,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("due", models.DateTimeField(default=django.utils.timezone.now)),
                ("error", models.TextField(blank=True)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("sent", models.DateTimeField(null=True)),
                ("channel", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.channel")),
            ],
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=255)),
                ("content", models.BinaryField()),
                ("delivery", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.delivery")),
            ],
        ),
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.TextField()),
                ("family", models.TextField()),
                ("name", models.TextField()),
                ("support", models.PositiveIntegerField()),
                ("linked_to", models.BigIntegerField(null=True)),
                ("corrected", models.BigIntegerField(null=True)),
                ("merged_into", models.BigIntegerField(null=True)),
                ("custom_name", models.CharField(db_default="", max_length=200)),
                ("hidden", models.BooleanField(db_default=False)),
                (
                    "corpus",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Expert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                ("finished", models.BooleanField(default=False)),
                ("late", models.BooleanField(default=False)),
                ("criterion", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.criterion")),
            ],
        ),
        migrations.CreateModel(
            name="Focus",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starts", models.JSONField()),
                ("started", models.DateTimeField(auto_now_add=True)),
                ("max_pages", models.PositiveIntegerField()),
                ("max_seconds", models.FloatField()),
                ("max_depth", models.PositiveSmallIntegerField()),
                ("patience", models.PositiveSmallIntegerField()),
                ("threshold", models.FloatField()),
                ("state", models.CharField(default="running", max_length=8)),
                ("reason", models.TextField(blank=True)),
                ("seconds", models.FloatField(default=0)),
                ("outcomes", models.JSONField(default=dict)),
                ("error", models.TextField(blank=True)),
                ("met_depth", models.BooleanField(default=False)),
                ("met_patience", models.BooleanField(default=False)),
                ("channels", models.ManyToManyField(related_name="+", to="records.channel")),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.CreateModel(
            name="Find",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("relevance", models.FloatField()),
                ("concepts", models.JSONField()),
                ("told", models.BooleanField(default=False)),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document")),
                (
                    "focus",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.focus"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Grant",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("criterion", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.criterion")),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="JobLine",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("level", models.CharField(max_length=8)),
                ("text", models.TextField()),
                ("job", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.job")),
            ],
        ),
        migrations.CreateModel(
            name="Label",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("expert", models.CharField(max_length=150)),
                ("purpose", models.CharField(max_length=16)),
                ("value", models.FloatField(null=True)),
                ("given", models.DateTimeField(auto_now_add=True)),
                ("criterion", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.criterion")),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document")),
            ],
        ),
        migrations.CreateModel(
            name="LoggedDecision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(db_index=True)),
                ("action", models.CharField(max_length=8)),
                ("basis", models.CharField(max_length=16)),
                ("reason", models.TextField()),
                ("url", models.TextField()),
                ("method", models.TextField()),
                ("group", models.TextField()),
                ("user", models.TextField(null=True)),
                ("client", models.TextField(null=True)),
                ("label", models.TextField(null=True)),
                ("confidence", models.FloatField(null=True)),
                ("judged", models.CharField(max_length=8, null=True)),
                ("cached", models.BooleanField()),
                (
                    "corpus",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="records.corpus"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("told", models.BooleanField(default=False)),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document")),
                (
                    "rule",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.alertrule"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ontology",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("concepts", models.BinaryField()),
                ("token", models.CharField(default=newsglass.store.records.models.documents.new_token, max_length=8)),
                ("size", models.PositiveIntegerField()),
                ("weights", models.JSONField(default=dict)),
                ("switched_off", models.JSONField(default=list)),
                ("additions", models.JSONField(default=list)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.AddField(
            model_name="focus",
            name="ontology",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.ontology"),
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("weight", models.FloatField()),
                (
                    "composite",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="records.criterion"
                    ),
                ),
                (
                    "criterion",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT, related_name="+", to="records.criterion"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Policy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "revision",
                    models.CharField(default=newsglass.store.records.models.documents.new_token, max_length=32),
                ),
                (
                    "classifier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="records.classifier",
                    ),
                ),
                (
                    "corpus",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="records.corpus"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="PolicyGroup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("members", models.JSONField(default=list)),
                ("classes", models.JSONField(default=dict)),
                ("defaults", models.JSONField(default=dict)),
                ("policy", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.policy")),
            ],
        ),
        migrations.CreateModel(
            name="ListedAddress",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("entry", models.TextField()),
                ("action", models.CharField(max_length=8)),
                (
                    "group",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.policygroup"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Refinement",
            fields=[
                (
                    "model",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        serialize=False,
                        to="records.topicmodel",
                    ),
                ),
                ("name", models.CharField(max_length=200)),
                ("selection", models.JSONField()),
                ("members", models.BinaryField()),
                ("considered", models.PositiveBigIntegerField()),
                ("problem", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("shared", models.BooleanField(default=False)),
                ("selection", models.BigIntegerField(null=True)),
                ("days", models.PositiveIntegerField(default=7)),
                ("sections", models.JSONField(default=list)),
                ("sending", models.JSONField(null=True)),
                ("last_sent", models.DateTimeField(null=True)),
                ("channels", models.ManyToManyField(related_name="+", to="records.channel")),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Revision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("segment", models.BigIntegerField()),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document")),
            ],
        ),
        migrations.CreateModel(
            name="SavedSelection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=100)),
                ("definition", models.JSONField()),
                ("shared", models.BooleanField(default=False)),
                ("created", models.DateTimeField(auto_now_add=True)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Exclusion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document")),
                (
                    "selection",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.savedselection"),
                ),
            ],
        ),
        migrations.AddField(
            model_name="alertrule",
            name="selection",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.RESTRICT, to="records.savedselection"
            ),
        ),
        migrations.CreateModel(
            name="Schedule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=32)),
                ("request", models.JSONField(default=dict)),
                ("subject", models.CharField(blank=True, max_length=200)),
                ("every", models.DurationField()),
                ("due", models.DateTimeField(db_index=True)),
                ("paused", models.BooleanField(default=False)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
                (
                    "last_job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="records.job"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SetAside",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step", models.CharField(max_length=64)),
                ("error", models.TextField()),
                ("left_out", models.BooleanField()),
                ("at", models.DateTimeField(auto_now_add=True)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document")),
            ],
        ),
        migrations.CreateModel(
            name="SiteLines",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("site", models.TextField()),
                ("recent", models.JSONField(default=list)),
                ("learned", models.JSONField(default=list)),
                (
                    "corpus",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField()),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.CreateModel(
            name="PlaceCorrection",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("wrong", models.BigIntegerField()),
                ("right", models.BigIntegerField(null=True)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
                (
                    "document",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="records.document"),
                ),
                (
                    "source",
                    models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, to="records.source"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Membership",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("group", models.TextField()),
                ("source", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.source")),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="source",
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, to="records.source"),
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
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
                ("source", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.source")),
            ],
        ),
        migrations.CreateModel(
            name="Link",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("misses", models.PositiveSmallIntegerField(null=True)),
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
                (
                    "corpus",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
                ),
                (
                    "focus",
                    models.ForeignKey(
                        db_index=False, null=True, on_delete=django.db.models.deletion.CASCADE, to="records.focus"
                    ),
                ),
                (
                    "host",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.DO_NOTHING, to="records.host"
                    ),
                ),
                (
                    "subscription",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, to="records.subscription"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Tombstone",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.BinaryField(max_length=16)),
                (
                    "corpus",
                    models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, to="records.corpus"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Topic",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("custom_name", models.CharField(blank=True, max_length=200)),
                ("heirs", models.JSONField(default=list)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.FloatField(null=True)),
                ("provisional", models.BooleanField(default=False)),
                ("given", models.DateTimeField(auto_now_add=True)),
                ("expert", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.expert")),
                ("topic", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.topic")),
            ],
        ),
        migrations.CreateModel(
            name="Clip",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("starred", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True)),
                ("picked", models.DateTimeField(null=True)),
                ("document", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.document")),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("owner", "document"), name="one_clip_per_document")],
            },
        ),
        migrations.AddConstraint(
            model_name="classifier",
            constraint=models.UniqueConstraint(fields=("corpus", "name"), name="one_classifier_per_name"),
        ),
        migrations.AddConstraint(
            model_name="alias",
            constraint=models.UniqueConstraint(fields=("key", "corpus"), name="one_document_per_alias"),
        ),
        migrations.AddConstraint(
            model_name="criterion",
            constraint=models.UniqueConstraint(fields=("corpus", "name"), name="one_criterion_per_name"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(condition=models.Q(("state", "waiting")), fields=["due"], name="delivery_by_due"),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("channel", "key"), name="one_delivery_per_key"),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(fields=["corpus", "family"], name="entity_families"),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(
                condition=models.Q(("corrected__isnull", False)),
                fields=["corpus", "corrected"],
                name="corrected_entities",
            ),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(
                condition=models.Q(("linked_to__isnull", False)), fields=["corpus", "linked_to"], name="linked_entities"
            ),
        ),
        migrations.AddConstraint(
            model_name="entity",
            constraint=models.UniqueConstraint(fields=("corpus", "key"), name="one_entity_per_key"),
        ),
        migrations.AddConstraint(
            model_name="expert",
            constraint=models.UniqueConstraint(fields=("criterion", "name"), name="one_expert_per_name"),
        ),
        migrations.AddIndex(
            model_name="find",
            index=models.Index(fields=["focus", "-relevance"], name="best_finds"),
        ),
        migrations.AddConstraint(
            model_name="find",
            constraint=models.UniqueConstraint(fields=("focus", "document"), name="one_find_per_document"),
        ),
        migrations.AddConstraint(
            model_name="grant",
            constraint=models.UniqueConstraint(fields=("criterion", "user"), name="one_grant_per_user"),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                fields=("criterion", "document", "expert", "purpose"), name="one_label_per_expert"
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(condition=models.Q(("told", False)), fields=["rule"], name="match_untold"),
        ),
        migrations.AddConstraint(
            model_name="match",
            constraint=models.UniqueConstraint(fields=("rule", "document"), name="one_match_per_document"),
        ),
        migrations.AddConstraint(
            model_name="ontology",
            constraint=models.UniqueConstraint(fields=("corpus", "name"), name="one_ontology_per_name"),
        ),
        migrations.AddConstraint(
            model_name="policygroup",
            constraint=models.UniqueConstraint(fields=("policy", "name"), name="one_policy_group_per_name"),
        ),
        migrations.AddConstraint(
            model_name="listedaddress",
            constraint=models.UniqueConstraint(fields=("group", "entry"), name="one_action_per_listed_address"),
        ),
        migrations.AddConstraint(
            model_name="exclusion",
            constraint=models.UniqueConstraint(fields=("selection", "document"), name="one_exclusion_per_document"),
        ),
        migrations.AddConstraint(
            model_name="alertrule",
            constraint=models.UniqueConstraint(
                condition=models.Q(("built_in", True)), fields=("corpus",), name="one_built_in_rule"
            ),
        ),
        migrations.AddConstraint(
            model_name="schedule",
            constraint=models.UniqueConstraint(fields=("corpus", "kind", "subject"), name="one_schedule_per_subject"),
        ),
        migrations.AddConstraint(
            model_name="sitelines",
            constraint=models.UniqueConstraint(fields=("corpus", "site"), name="one_memory_per_site"),
        ),
        migrations.AddConstraint(
            model_name="source",
            constraint=models.UniqueConstraint(fields=("corpus", "name"), name="one_source_per_name"),
        ),
        migrations.AddConstraint(
            model_name="membership",
            constraint=models.UniqueConstraint(fields=("source", "group"), name="one_membership_per_group"),
        ),
        migrations.AddIndex(
            model_name="document",
            index=models.Index(condition=models.Q(("url__isnull", False)), fields=["url"], name="document_by_url"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("corpus", "fingerprint"), name="one_document_per_fingerprint"),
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
        migrations.AddIndex(
            model_name="link",
            index=models.Index(
                condition=models.Q(("focus__isnull", False)),
                fields=["focus", "outcome", "host", "rank"],
                name="focused",
            ),
        ),
        migrations.AddConstraint(
            model_name="link",
            constraint=models.UniqueConstraint(fields=("key", "corpus"), name="one_link_per_address"),
        ),
        migrations.AddConstraint(
            model_name="tombstone",
            constraint=models.UniqueConstraint(fields=("key", "corpus"), name="one_tombstone_per_address"),
        ),
    ]
