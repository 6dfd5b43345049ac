package argocd

import (
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/fn/krm"
)

// Install copies this program into a folder, beside a plugin.yaml that runs its build with the flags.
// Our image has no cp, and Argo CD's, which has helm and the C library that OpenShift's plugin server needs, lacks our program.
func Install(dir string, flags []string) error {
	program, err := filepath.Abs(filepath.Join(dir, krm.Program))
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	// With no discovery rule, it runs only for an Application that names it.
	config, err := yaml.Marshal(map[string]any{
		"apiVersion": "argoproj.io/v1alpha1",
		"kind":       "ConfigManagementPlugin",
		"metadata":   map[string]any{"name": krm.Program},
		"spec":       map[string]any{"generate": map[string]any{"command": append([]string{program, "build", "."}, flags...)}},
	})
	if err != nil {
		return err
	}
	// The sidecar may run as another user.
	if err := os.WriteFile(program, binary, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "plugin.yaml"), config, 0o644)
}
