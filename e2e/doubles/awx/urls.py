import time

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.urls import path, re_path

import awx
from awx.api import routes
from awx.api.store import Store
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


def content(request: HttpRequest) -> HttpResponse:
    task_pod = Instance.objects.filter(node_type="control", node_state="ready").exists()
    query, login = request.META["QUERY_STRING"], request.headers.get("Authorization", "")
    asked = routes.Request(request.method, request.path, query, request.body, login)
    status, body = routes.answer(Store(connection.connection, task_pod=task_pod), asked)
    return HttpResponse(status=status) if body is None else JsonResponse(body, status=status, safe=False)


urlpatterns = [
    path("api/v2/ping/", ping),
    path("api/v2/job_templates/<int:template>/launch/", launch),
    re_path("^api/v2/", content),
]
