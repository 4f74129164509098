import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Criterion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=80)),
                ("instructions", models.TextField(blank=True)),
                ("scale", models.CharField(max_length=16)),
                ("low", models.CharField(blank=True, max_length=40)),
                ("high", models.CharField(blank=True, max_length=40)),
                ("words", models.JSONField(default=dict)),
                ("model", models.JSONField(null=True)),
                ("revision", models.CharField(max_length=32)),
                ("corpus", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.corpus")),
            ],
        ),
        migrations.CreateModel(
            name="Expert",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=150)),
                ("finished", models.BooleanField(default=False)),
                ("criterion", models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, to="records.criterion")),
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
        migrations.AddConstraint(
            model_name="criterion",
            constraint=models.UniqueConstraint(fields=("corpus", "name"), name="one_criterion_per_name"),
        ),
        migrations.AddConstraint(
            model_name="expert",
            constraint=models.UniqueConstraint(fields=("criterion", "name"), name="one_expert_per_name"),
        ),
        migrations.AddConstraint(
            model_name="label",
            constraint=models.UniqueConstraint(
                fields=("criterion", "document", "expert", "purpose"), name="one_label_per_expert"
            ),
        ),
    ]
