import time

from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.urls import path

import awx
from awx.main.models import Instance, UnifiedJob


def ping(_: HttpRequest) -> JsonResponse:
    instances = [{"node": i.hostname, "node_type": i.node_type} for i in Instance.objects.exclude(node_type="hop")]
    return JsonResponse({"version": awx.__version__, "active_node": settings.CLUSTER_HOST_ID, "instances": instances})


def launch(request: HttpRequest, template: int) -> JsonResponse:
    time.sleep(float(request.GET.get("seconds", 0)))
    job = UnifiedJob.objects.create(name=f"template {template}", status="pending")
    # As in AWX, the job is saved by now, and will run.
    if not Instance.objects.filter(node_type="control", node_state="ready", enabled=True).exists():
        return JsonResponse({"detail": "No task instances are READY and Enabled."}, status=500)
    return JsonResponse({"id": job.pk}, status=201)


urlpatterns = [path("api/v2/ping/", ping), path("api/v2/job_templates/<int:template>/launch/", launch)]
