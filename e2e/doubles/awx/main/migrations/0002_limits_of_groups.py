from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = (("main", "0002_job_records"),)
    operations = (
        migrations.AddField("instancegroup", "max_concurrent_jobs", models.IntegerField(default=0)),
        migrations.AddField("instancegroup", "max_forks", models.IntegerField(default=0)),
        migrations.AddField(
            "unifiedjob", "instance_group", models.ForeignKey("main.instancegroup", models.SET_NULL, null=True)
        ),
        migrations.AddField("unifiedjob", "preferred_instance_groups_cache", models.JSONField(null=True)),
        migrations.AddField("organization", "instance_groups", models.ManyToManyField("main.instancegroup")),
        migrations.CreateModel(
            "UnifiedJobTemplate",
            [
                ("id", models.AutoField(primary_key=True)),
                ("name", models.TextField()),
                ("instance_groups", models.ManyToManyField("main.instancegroup")),
            ],
        ),
        migrations.CreateModel(
            "JobLaunchConfig",
            [
                ("id", models.AutoField(primary_key=True)),
                ("job", models.OneToOneField("main.unifiedjob", models.CASCADE)),
                ("instance_groups", models.ManyToManyField("main.instancegroup", related_name="joblaunchconfigs")),
            ],
        ),
        migrations.CreateModel(
            "ActivityStream",
            [
                ("id", models.AutoField(primary_key=True)),
                ("instance_group", models.ManyToManyField("main.instancegroup")),
            ],
        ),
    )
