package kube

import (
	"encoding/json"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// withoutFollowed leaves out of a Secret's data what must not restart the pod, which is only ever of the database Secret.
// Web and task follow its password as they run. So does the managed server, which reads the other keys only to set up
// an empty volume. A Job counts all keys, so the migration Job runs again, and ends when the new password works.
func withoutFollowed(data map[string]string, o Object, use object.Use, all []object.Use, generated map[string]map[string]string) map[string]string {
	isDatabaseSecret := slices.ContainsFunc(all, func(u object.Use) bool {
		return u.Volume == instance.DatabaseVolume && u.Kind == use.Kind && u.Name == use.Name
	})
	if !isDatabaseSecret {
		return data
	}
	switch o.(type) {
	case *appsv1.StatefulSet:
		if use.Volume == instance.DatabaseVolume || use.Container == instance.PostgresContainer {
			return nil
		}
	case *appsv1.Deployment:
		var described instance.Description
		scripts := generated[instance.ScriptsName(o.GetLabels()[instance.LabelPartOf])]
		if use.Volume == instance.DatabaseVolume && json.Unmarshal([]byte(scripts[instance.DescriptionFile]), &described) == nil {
			data = maps.Clone(data)
			delete(data, described.Database.Keys.Password)
		}
	}
	return data
}
