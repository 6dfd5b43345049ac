package codes

// Codes about a resource's own patches.
var (
	SidecarInJob = note("sidecar-in-job",
		"A patch adds a container to a Job's pod. The Job ends only when all of its containers have.",
		"Put a sidecar under `initContainers`, with `restartPolicy: Always`. If the container ends by itself, ignore this code.")
)
