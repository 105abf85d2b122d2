"""Apart from the changes of schema, because Postgres cannot alter a table in the transaction that fills it."""

from typing import Any

from django.db import migrations


def fill(apps: Any, schema_editor: Any) -> None:
    database = schema_editor.connection.alias
    for novel in apps.get_model("annotator", "Novel").objects.using(database).iterator(1):
        # Imported here, since every start of Quoth loads this file.
        from annotator.migrations.release_0_1.novel import ReleasedNovel
        from annotator.migrations.release_0_1.upgrade import upgrade

        upgrade(ReleasedNovel(apps, database, novel))


class Migration(migrations.Migration):
    dependencies = [("annotator", "0002_store_gold")]
    operations = [migrations.RunPython(fill)]
