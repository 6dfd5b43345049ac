package awx

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/kube"
)

// Where the images write. Containers get these volumes only if their root file system is read-only.

const (
	supervisorDir = "/var/run/supervisor"
	jobOutputDir  = "/var/lib/awx/job_status"
	// passwdDir is named in copy-passwd.sh too.
	passwdDir = "/var/run/awx-krm-passwd"
)

// nginx makes its folders in /var/lib/nginx/tmp, but not that one.
func webScratch() []kube.Mount {
	return scratch("web", "/tmp", supervisorDir, jobOutputDir, "/var/lib/nginx", "/var/lib/nginx/tmp", "/var/log/nginx")
}

func taskScratch() []kube.Mount {
	return scratch("task", "/tmp", supervisorDir, jobOutputDir)
}

func rsyslogScratch() []kube.Mount {
	return scratch("rsyslog", "/tmp", supervisorDir, "/var/lib/awx/rsyslog")
}

// The image's entry point adds its user to /etc/passwd. Without that, ssh refuses to run, and Git over SSH with it.
func receptorScratch() []kube.Mount {
	return append(scratch("ee", "/tmp", "/runner"), kube.Mount{Volume: passwdVolume(), Path: "/etc/passwd", SubPath: "passwd"})
}

func passwdVolume() kube.Volume {
	return kube.EmptyDir("awx-krm-passwd")
}

// The data volume is mounted inside /var/lib/pgsql, where sclorg's image writes its settings at each start.
func postgresScratch() []kube.Mount {
	return scratch("postgres", "/tmp", "/var/lib/pgsql", "/var/run/postgresql")
}

// scratch gives each folder a volume that no container of another owner sees.
func scratch(owner string, folders ...string) []kube.Mount {
	mounts := make([]kube.Mount, len(folders))
	for i, folder := range folders {
		words := strings.FieldsFunc(folder, func(r rune) bool { return r == '/' || r == '_' })
		mounts[i] = kube.EmptyDir(strings.Join(slices.Concat([]string{"awx-krm", owner}, words), "-")).At(folder)
	}
	return mounts
}
