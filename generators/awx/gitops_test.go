package awx_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	networkingv1 "k8s.io/api/networking/v1"

	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
)

func TestALongWaitAtTheGateIsNoFailedRollout(t *testing.T) {
	hop := rendertest.Resource("awx.ansible.com/v1alpha1", "AWXMeshIngress", "hop", "deployment_name: demo")
	for spec, want := range map[string]int32{
		"":                                    90000,
		"termination_grace_period_seconds: 0": 86400,
		"termination_grace_period_seconds: 9999999999": math.MaxInt32,
	} {
		out := rendertest.Render(t, rendertest.AWX(spec, hop))
		for _, name := range []string{"demo-web", "demo-task", "hop"} {
			assert.Equal(t, &want, rendertest.Get[appsv1.Deployment](out, "Deployment", name).Spec.ProgressDeadlineSeconds, "%s: %s", name, spec)
		}
	}
}

func TestContoursWebsocketRouteIsAPathOfTheIngress(t *testing.T) {
	for path, want := range map[string]string{"/": "/websocket", "/awx": "/awx/websocket", "/awx/*": "/awx/websocket"} {
		out := rendertest.Render(t, rendertest.AWX("ingress_type: ingress\ningress_controller: contour\ningress_path: "+path))
		ingress := rendertest.Get[networkingv1.Ingress](out, "Ingress", "demo-ingress")

		assert.Equal(t, want, ingress.Annotations["projectcontour.io/websocket-routes"])
		assert.Equal(t, want, ingress.Spec.Rules[0].HTTP.Paths[1].Path)
	}
}
