package awx

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/internal/kube"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/scripts"
)

// receptor is the sidecar that runs project updates and starts the pods of jobs.
func receptor(a *spec.AWX) kube.Container {
	return kube.Container{
		Container: corev1.Container{
			Name:         a.Named("ee"),
			Image:        a.Refs.ControlPlane,
			Args:         kube.Shell(scripts.Text("run-receptor.sh")),
			Resources:    a.EEResourceRequirements,
			Env:          append(kube.If(a.DevelopmentMode, kube.FieldEnv("SDB_NOTIFY_HOST", "status.podIP")), a.EEExtraEnv...),
			VolumeMounts: a.EEExtraVolumeMounts,
		},
		Mounts: slices.Concat(receptorSharedMounts(a), trustMounts(a), []kube.Mount{
			configFile(a, "default-receptor-config", "receptor_conf", "receptor.conf", "/etc/receptor/receptor-default.conf"),
			receptorTLSMount(a),
			meshCACertificate(a),
		}),
		Scratch: receptorScratch(),
	}
}

// receptorInit issues the pod's certificate. It also runs the user's init commands, as under the operator.
func receptorInit(a *spec.AWX) kube.Container {
	script := IssueCertificate() + scripts.Text("report-ca.sh")
	if a.SecurityContextSettings.HasReadOnlyRoot() {
		script += scripts.Text("copy-passwd.sh")
	}
	c := userInit(a, instance.CertificateContainer, script)
	c.Scratch = append(c.Scratch, passwdVolume().At(passwdDir))
	c.Env = []corev1.EnvVar{kube.FieldEnv("MY_POD_NAME", "metadata.name"), kube.FieldEnv("NODE_ID", "metadata.name")}
	c.Mounts = slices.Concat(c.Mounts, []kube.Mount{receptorTLSMount(a)}, MeshCAMounts(a))
	return c
}

// IssueCertificate is the script that gives the receptor node $NODE_ID its certificate.
// Its arguments are more subject alternative names, such as dnsname=hop.example.com.
func IssueCertificate() string {
	return scripts.Text("issue-certificate.sh")
}

// MeshCAMounts mounts the certificate and the key of the receptor mesh's CA.
func MeshCAMounts(a *spec.AWX) []kube.Mount {
	certificate := meshCACertificate(a)
	return []kube.Mount{certificate, certificate.Volume.FileAt("tls.key", "/etc/receptor/tls/ca/mesh-CA.key")}
}

func meshCACertificate(a *spec.AWX) kube.Mount {
	return kube.SecretVolume(a.Named("receptor-ca"), a.Secrets.ReceptorCA.Name).FileAt("tls.crt", "/etc/receptor/tls/ca/mesh-CA.crt")
}

// This path and /etc/receptor/ end in a slash, as under the operator. Kubernetes merges mounts by path,
// so without it, applying this over the operator's Deployment would leave each mount there twice.
func receptorTLSMount(a *spec.AWX) kube.Mount {
	return kube.EmptyDir(a.Named("receptor-tls")).At("/etc/receptor/tls/")
}

// receptorSharedMounts are what the task container and receptor both use.
func receptorSharedMounts(a *spec.AWX) []kube.Mount {
	return []kube.Mount{
		kube.EmptyDir(a.Named("receptor-config")).At("/etc/receptor/"),
		workSigningVolume(a).FileAt("work-private-key.pem", "/etc/receptor/work_private_key.pem"),
		kube.EmptyDir("receptor-socket").At("/var/run/receptor"),
		projectsMount(a),
	}
}

func workSigningVolume(a *spec.AWX) kube.Volume {
	return kube.SecretVolume(a.Named("receptor-work-signing"), a.Secrets.WorkSigning.Name)
}
