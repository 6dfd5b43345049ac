from awx.main.utils.hold import wait_while_held
from django.db import migrations


class Migration(migrations.Migration):
    dependencies = (("main", "0002_of_content"),)
    operations = (
        migrations.RunPython(wait_while_held),
        migrations.RunSQL("CREATE TABLE main_nextversion (id serial PRIMARY KEY)"),
    )
