from typing import Any

from django.db import models

from awx.main.utils.encryption import PREFIX, encrypt_field

SECRET_INPUTS = {"password", "bearer_token", "ssh_key_data"}


class Organization(models.Model):
    name = models.TextField(unique=True)
    instance_groups = models.ManyToManyField("InstanceGroup")


class CredentialType(models.Model):
    namespace = models.TextField(unique=True)


class Credential(models.Model):
    name = models.TextField()
    credential_type = models.ForeignKey(CredentialType, models.CASCADE)
    organization = models.ForeignKey(Organization, models.CASCADE, null=True)
    managed = models.BooleanField(default=False)
    inputs = models.JSONField(default=dict)

    def save(self, **options: Any) -> None:
        if self.pk is None:  # The id is part of the encryption key.
            inputs, self.inputs = self.inputs, {}
            super().save(**options)
            self.inputs = inputs
        for field in SECRET_INPUTS & self.inputs.keys():
            if not self.inputs[field].startswith(PREFIX):
                self.inputs[field] = encrypt_field(self, field)
        super().save()


class ExecutionEnvironment(models.Model):
    name = models.TextField(unique=True)
    image = models.TextField()
    credential = models.ForeignKey(Credential, models.SET_NULL, null=True)


class Instance(models.Model):
    hostname = models.CharField(max_length=250, unique=True)
    uuid = models.CharField(max_length=40)
    node_type = models.CharField(max_length=16, default="hybrid")
    node_state = models.CharField(max_length=16, default="ready")
    enabled = models.BooleanField(default=True)
    managed = models.BooleanField(default=False)


class InstanceGroup(models.Model):
    name = models.TextField(unique=True)
    is_container_group = models.BooleanField(default=False)
    credential = models.ForeignKey(Credential, models.SET_NULL, null=True)
    pod_spec_override = models.TextField(default="")
    max_concurrent_jobs = models.IntegerField(default=0)
    max_forks = models.IntegerField(default=0)

    @property
    def jobs_running(self) -> int:
        return UnifiedJob.objects.filter(instance_group=self, status__in=("waiting", "running")).count()


class ReceptorAddress(models.Model):
    instance = models.ForeignKey(Instance, models.CASCADE, related_name="receptor_addresses")
    address = models.CharField(max_length=255, unique=True)
    port = models.IntegerField(default=27199)
    protocol = models.CharField(max_length=10, default="tcp")
    websocket_path = models.CharField(max_length=255, default="")
    is_internal = models.BooleanField(default=False)
    canonical = models.BooleanField(default=False)
    peers_from_control_nodes = models.BooleanField(default=False)


class UnifiedJob(models.Model):
    name = models.TextField()
    status = models.TextField()
    controller_node = models.TextField()
    instance_group = models.ForeignKey(InstanceGroup, models.SET_NULL, null=True)
    preferred_instance_groups_cache = models.JSONField(null=True)


class UnifiedJobTemplate(models.Model):
    name = models.TextField()
    instance_groups = models.ManyToManyField(InstanceGroup)


class JobLaunchConfig(models.Model):
    job = models.OneToOneField(UnifiedJob, models.CASCADE)
    instance_groups = models.ManyToManyField(InstanceGroup, related_name="joblaunchconfigs")


class ActivityStream(models.Model):
    instance_group = models.ManyToManyField(InstanceGroup)
