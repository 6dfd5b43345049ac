package edge

import (
	"fmt"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

const backendPort = 8080

func backendDeployment(e *Edge) *appsv1.Deployment {
	server := corev1.Container{
		Name:  defaultBackend,
		Image: e.DefaultBackendImage,
		Ports: []corev1.ContainerPort{{Name: "http", ContainerPort: backendPort}},
		ReadinessProbe: &corev1.Probe{
			ProbeHandler:  corev1.ProbeHandler{TCPSocket: &corev1.TCPSocketAction{Port: intstr.FromString("http")}},
			PeriodSeconds: 5,
		},
		Resources: limitedLikeController(e, kube.Requests("10m", "32Mi"), "256Mi"),
	}
	if server.Image == "" {
		// With no routes Traefik answers 404 to everything, so no second image is needed.
		server.Image = e.Image
		server.Args = append([]string{fmt.Sprintf("--entrypoints.web.address=:%d", backendPort)}, noTelemetryArgs...)
	}
	return &appsv1.Deployment{
		ObjectMeta: meta(e, defaultBackend),
		Spec: appsv1.DeploymentSpec{
			Selector: &metav1.LabelSelector{MatchLabels: selector(e, defaultBackend)},
			Template: pod(e, defaultBackend, kube.Container{Container: server}).Template(),
		},
	}
}

func backendService(e *Edge) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: meta(e, defaultBackend),
		Spec: corev1.ServiceSpec{
			Selector: selector(e, defaultBackend),
			Ports:    []corev1.ServicePort{{Port: 80, TargetPort: intstr.FromString("http")}},
		},
	}
}
