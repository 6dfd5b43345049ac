from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("main", "0002_job_events"),)
    operations = (
        migrations.AddField("instancegroup", "max_concurrent_jobs", models.IntegerField(default=0)),
        migrations.AddField("instancegroup", "max_forks", models.IntegerField(default=0)),
        migrations.AddField(
            "unifiedjob", "instance_group", models.ForeignKey("main.instancegroup", models.SET_NULL, null=True)
        ),
    )
