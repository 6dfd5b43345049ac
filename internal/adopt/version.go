package adopt

import (
	"cmp"
	"strings"

	"github.com/awx-krm/awx-krm/internal/awxversion"
	"github.com/awx-krm/awx-krm/internal/codes"
)

// checkVersion goes by the image's tag where that can be trusted, and else by what AWX told the operator.
// Its error ends the adoption before the render, which would report an old tag again.
func (a *adoption) checkVersion(r *resource) {
	image, _, hasDigest := strings.Cut(a.runningImage(r), "@")
	tagged, _ := awxversion.OfImage(image, "")
	reported := awxversion.Parse(r.live.text("status", "version"))
	running := cmp.Or(tagged, reported)
	if hasDigest { // which overrides the tag
		running = cmp.Or(reported, tagged)
	}
	switch {
	case running == nil:
		a.warnf(codes.VersionUnknown, r.live, "status.version", "neither this nor the image says which AWX runs here; make sure with awx-manage --version that it is %s or later, "+
			"or no pod will start after the hand-over", awxversion.Oldest)
	case running.LessThan(awxversion.Oldest):
		a.errorf(r.live, "spec.image_version", "AWX %s runs here, and awx-krm needs %s or later; upgrade AWX under the operator first, and dump again", running, awxversion.Oldest)
	case reported != nil && reported.LessThan(running):
		a.warnf(codes.UpgradeUnfinished, r.live, "status.version", "is %s, but the image is AWX %s; let the operator finish its upgrade, and dump again", reported, running)
	}
}

func (a *adoption) runningImage(r *resource) string {
	task := r.live.name() + "-task"
	return a.live.find(kindDeployment, task).container(task).text("image")
}
