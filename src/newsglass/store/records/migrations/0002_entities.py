import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0001_initial"),
    ]

    operations = [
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
            options={
                "indexes": [
                    models.Index(fields=["corpus", "family"], name="entity_families"),
                    models.Index(
                        condition=models.Q(("corrected__isnull", False)),
                        fields=["corpus", "corrected"],
                        name="corrected_entities",
                    ),
                    models.Index(
                        condition=models.Q(("linked_to__isnull", False)),
                        fields=["corpus", "linked_to"],
                        name="linked_entities",
                    ),
                ],
                "constraints": [models.UniqueConstraint(fields=("corpus", "key"), name="one_entity_per_key")],
            },
        ),
    ]
