package spec

import (
	"strconv"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/instance"
)

// MeshSuffix ends the names of the receptor CA's Secret and the signing key's. Each generation has Secrets of
// its own, which nothing changes or deletes, so a revert finds the earlier ones.
func (a *AWX) MeshSuffix() string {
	if a.MeshKeysGeneration <= 1 {
		return ""
	}
	return "-" + strconv.Itoa(int(a.MeshKeysGeneration))
}

func (a *AWX) meshSecret(role instance.SecretRole) Secret {
	secret := a.secretByDefault(role, a.MeshSuffix())
	if first := a.secretByDefault(role, ""); secret.Generated && first.Given != nil {
		a.Source.Warnf(diag.UnusedField, "spec.mesh_keys_generation", "puts a generated Secret in place of your %s; remove that from the input, or name yours %s", first.Name, secret.Name)
	}
	return secret
}
