package argocd

import (
	"io"
	"net"
	"path/filepath"
	"testing"

	"github.com/argoproj/argo-cd/v3/cmpserver/apiclient"
	"github.com/argoproj/argo-cd/v3/cmpserver/plugin"
	"github.com/argoproj/argo-cd/v3/util/cmp"
	"github.com/argoproj/gitops-engine/pkg/utils/kube"
	"github.com/sirupsen/logrus"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
)

// sidecar renders a repository with the plugin server that plugin.yaml configures. It needs no cluster.
type sidecar struct {
	*repository
	config *plugin.PluginConfig
	client apiclient.ConfigManagementPluginServiceClient
}

// newSidecar has the plugin.yaml of our image.
func newSidecar(t *testing.T) *sidecar {
	installAWXKRM(t)
	return sidecarWith(t, checkout)
}

func sidecarWith(t *testing.T, configDir string) *sidecar {
	logrus.SetOutput(io.Discard)
	config, err := plugin.ReadPluginConfig(configDir)
	require.NoError(t, err)
	listener, err := net.Listen("unix", filepath.Join(socketDir(t), "plugin.sock"))
	require.NoError(t, err)

	server := grpc.NewServer()
	apiclient.RegisterConfigManagementPluginServiceServer(server, plugin.NewService(plugin.CMPServerInitConstants{PluginConfig: *config}))
	go func() { _ = server.Serve(listener) }() // a failure shows in the calls
	t.Cleanup(server.Stop)

	connection, err := grpc.NewClient("unix://"+listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials()))
	require.NoError(t, err)
	t.Cleanup(func() { require.NoError(t, connection.Close()) })
	return &sidecar{newRepository(t), config, apiclient.NewConfigManagementPluginServiceClient(connection)}
}

func (s *sidecar) send(stream cmp.StreamSender) {
	s.t.Helper()
	env := []string{"ARGOCD_APP_NAME=" + s.app.Name, "ARGOCD_APP_NAMESPACE=" + s.app.Spec.Destination.Namespace,
		"KUBE_VERSION=1.33.2", "KUBE_API_VERSIONS=v1,route.openshift.io/v1"}
	parameters, err := s.app.Spec.Source.Plugin.Parameters.Environ()
	require.NoError(s.t, err)
	env = append(env, parameters...)
	for _, entry := range s.app.Spec.Source.Plugin.Env {
		env = append(env, "ARGOCD_ENV_"+entry.Name+"="+entry.Value)
	}
	require.NoError(s.t, cmp.SendRepoStream(s.t.Context(), filepath.Join(s.root, s.app.Spec.Source.Path), s.root, stream, env, nil))
}

// tryGenerate asks the plugin server for the Application's manifests, as the repo server does.
func (s *sidecar) tryGenerate() ([]*unstructured.Unstructured, error) {
	s.t.Helper()
	stream, err := s.client.GenerateManifest(s.t.Context())
	require.NoError(s.t, err)
	s.send(stream)
	response, err := stream.CloseAndRecv()
	var objects []*unstructured.Unstructured
	for _, manifest := range response.GetManifests() {
		objects = append(objects, parse(s.t, manifest)...)
	}
	return objects, err
}

func (s *sidecar) generate() []*unstructured.Unstructured {
	s.t.Helper()
	objects, err := s.tryGenerate()
	require.NoError(s.t, err)
	return objects
}

func parse(t *testing.T, text string) []*unstructured.Unstructured {
	t.Helper()
	objects, err := kube.SplitYAML([]byte(text))
	require.NoError(t, err)
	return objects
}
