package adopt

import (
	"cmp"
	"strings"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/awx-krm/awx-krm/internal/codes"
)

// oldestAWX has the first image whose Python can run the gate. With an older one, web and task would never start.
var oldestAWX = version.MustParseGeneric("24.1.0")

// checkVersion goes by the image's tag where that can be trusted, and else by what AWX told the operator.
func (a *adoption) checkVersion(r *resource) {
	image, _, hasDigest := strings.Cut(a.runningImage(r), "@")
	// A tag of the user's own may be any number, so it counts only on the stock name.
	_, tag, _ := strings.Cut(image, "/ansible/awx:")
	tagged, reported := releaseVersion(tag), releaseVersion(r.live.text("status", "version"))
	running := cmp.Or(tagged, reported)
	if hasDigest { // which overrides the tag
		running = cmp.Or(reported, tagged)
	}
	switch {
	case running == nil:
		a.warnf(codes.VersionUnknown, r.live, "status.version", "neither this nor the image says which AWX runs here; make sure with awx-manage --version that it is %s or later, "+
			"or no pod will start after the hand-over", oldestAWX)
	case running.LessThan(oldestAWX):
		a.errorf(r.live, "spec.image_version", "AWX %s runs here, and awx-krm needs %s or later; upgrade AWX under the operator first, and dump again", running, oldestAWX)
	case reported != nil && reported.LessThan(running):
		a.warnf(codes.UpgradeUnfinished, r.live, "status.version", "is %s, but the image is AWX %s; let the operator finish its upgrade, and dump again", reported, running)
	}
}

func (a *adoption) runningImage(r *resource) string {
	task := r.live.name() + "-task"
	return a.live.find(kindDeployment, task).container(task).text("image")
}

// releaseVersion is nil for a word such as latest, and for a build from a branch, which calls itself 0.1.
func releaseVersion(text string) *version.Version {
	parsed, err := version.ParseGeneric(text)
	if err != nil || parsed.Major() == 0 {
		return nil
	}
	return parsed
}
