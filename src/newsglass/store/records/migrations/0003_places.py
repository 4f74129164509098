import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("records", "0002_entities"),
    ]

    operations = [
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
    ]
