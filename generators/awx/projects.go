package awx

import (
	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/scripts"
)

// projectsGroup is the group that owns the projects volume. Keep it the same as in share-projects.sh.
const projectsGroup = 1000

func projectsClaim(a *spec.AWX) []kube.Object {
	if !a.ProjectsPersistence || a.ProjectsExistingClaim != "" {
		return nil
	}
	return []kube.Object{kube.Claim(meta(a, a.ProjectsClaim()), a.ProjectsStorageAccessMode, a.ProjectsStorageSize, a.ProjectsStorageClass)}
}

func projectsMount(a *spec.AWX) kube.Mount {
	volume := kube.EmptyDir(a.Named("projects"))
	if a.ProjectsPersistence {
		volume = kube.ClaimVolume(volume.Name, a.ProjectsClaim())
	}
	return volume.At("/var/lib/awx/projects")
}

// projectsInit is for storage that ignores fsGroup. It needs root, which pod_security forbids.
func projectsInit(a *spec.AWX) []kube.Container {
	if !a.SharesProjectsByGroup() || a.Restricted() {
		return nil
	}
	c := initContainer(a, "init-projects", a.Refs.InitProjects, scripts.Text("share-projects.sh"))
	c.Env = append(c.Env, kube.FieldEnv("MY_POD_NAME", "metadata.name"))
	c.Mounts = []kube.Mount{projectsMount(a)}
	return []kube.Container{c}
}
