package federation

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/patch"
)

// Spec lists the clusters that join a StackRox Central, and says which of them to render.
type Spec struct {
	// Central's host and port, such as `central.example.com:443`. Begin it with `wss://` if a load balancer on the way cannot carry gRPC.
	CentralEndpoint string `json:"central_endpoint" required:"true"`
	// The PEM certificates that the Jobs trust for Central, in place of the public ones. The sensor trusts them too.
	CentralCA string `json:"central_ca"`
	// The name that the Jobs expect in Central's certificate, if it is not the endpoint's host. Central's own certificate has `central.stackrox`.
	CentralServerName string `json:"central_server_name" format:"host"`
	// A Secret, in the cluster's namespace, with an API token of Central. Enrolment needs the Admin role. Optional if you supply the registration secret; without it nothing waits for health.
	TokenSecret string `json:"token_secret" format:"name"`
	// The key in that Secret.
	TokenSecretKey string `json:"token_secret_key" default:"token" format:"key"`

	// Every cluster, under a key of your choice.
	Clusters map[string]Cluster `json:"clusters" required:"true"`
	// The key of the cluster to render. Each cluster's overlay sets it.
	Cluster string `json:"cluster"`

	// How clusters with `method: helm` get the chart.
	Helm Helm `json:"helm"`

	// How long each Job keeps trying before it fails.
	TimeoutSeconds int `json:"timeout_seconds" default:"900" min:"1"`
	// How long a Job waits for one reply before it asks again.
	RequestTimeoutSeconds int `json:"request_timeout_seconds" default:"30" min:"1"`
	// The Jobs' image, with Python 3.11 or later. The default is `docker.io/library/python:3.12-slim`.
	Image string `json:"image" format:"image"`
	// A mirror, such as `registry.example.com/mirror`, that takes the place of the registry in the Jobs' default image.
	ImageRegistry string `json:"image_registry"`
	// Registry logins for the Jobs.
	ImagePullSecrets []string `json:"image_pull_secrets" format:"name"`
	// Labels that a node must have to run the Jobs.
	NodeSelector map[string]string `json:"node_selector" format:"labels"`
	// Taints that the Jobs tolerate.
	Tolerations []corev1.Toleration `json:"tolerations"`

	patch.Patching
}

// Cluster is one secured cluster.
type Cluster struct {
	// Its name in Central, which cannot change later. The default is the key.
	Name string `json:"name"`
	// Where StackRox and the Jobs run. The default is the resource's namespace, or else `stackrox`.
	Namespace string `json:"namespace" format:"namespace"`
	// `operator` gives a SecuredCluster, and `helm` a release of the chart. `roxctl` is refused, because it cannot be declarative.
	Method string `json:"method" enum:"operator,helm,roxctl" default:"operator"`
	// On `openshift` the Jobs leave their user ID to the cluster.
	Platform string `json:"platform" enum:"kubernetes,openshift" default:"kubernetes"`
	// Says that you provide the Secret `cluster-registration-secret`, so no Job enrols the cluster. It is implied when the input has that Secret.
	RegistrationSecretSupplied bool `json:"registration_secret_supplied"`
	// The number of admission control pods.
	AdmissionInstances int `json:"admission_instances" default:"3" min:"1"`
	// Requests and limits of admission control. The default is StackRox's.
	AdmissionResources *corev1.ResourceRequirements `json:"admission_resources"`
	// Requests and limits of the sensor. The default is StackRox's, which asks for 2 CPUs and 4Gi.
	SensorResources *corev1.ResourceRequirements `json:"sensor_resources"`
	// Requests and limits of the collector on each node. The default is StackRox's.
	CollectorResources *corev1.ResourceRequirements `json:"collector_resources"`
}

// Helm says where the chart comes from and what installs it.
type Helm struct {
	// `flux` gives a HelmRepository and a HelmRelease, and `argocd` an Application.
	Tool string `json:"tool" enum:"flux,argocd" default:"flux"`
	// The chart repository.
	Repository string `json:"repository" default:"https://raw.githubusercontent.com/stackrox/helm-charts/main/opensource/"`
	// The version of the chart, which should match Central's.
	Version decode.Version `json:"version" default:"400.11.1"`
	// The PEM certificate of Central's internal CA, which the chart needs. Required unless Flux can take it from the Secret that the enrolment Job stores.
	ServiceCA string `json:"service_ca"`
	// The namespace of the Application.
	ArgoCDNamespace string `json:"argocd_namespace" format:"namespace" default:"argocd"`
	// The project of the Application.
	ArgoCDProject string `json:"argocd_project" format:"name" default:"default"`
}
