from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("annotator", "0003_fill_gold")]
    operations = [migrations.DeleteModel(name="Action")]
