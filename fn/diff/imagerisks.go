package diff

import (
	"cmp"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/awx-krm/awx-krm/internal/awxversion"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// imageRisk is for a new image that cannot open the database, or deletes from it.
func imageRisk(old, new string) Change {
	switch {
	case changesFork(old, new):
		return risk("AWX and Ascender cannot open each other's database, so the new pods refuse to start", "image",
			"Keep the image. Or take a backup, and convert the database as docs/guides/move-to-ascender.md says.")
	case awxversion.DevelopmentNote(new) != "" && awxversion.DevelopmentNote(old) == "":
		return risk("the migration of AWX's development branch deletes the settings of LDAP, SAML and other sign-on, and all tokens", "image",
			"Keep the image. Or take a backup first, and make sure that a local administrator can log in.")
	default:
		return downgradeRisk(old, new)
	}
}

func changesFork(old, new string) bool {
	return awxversion.IsAWX(old) && awxversion.IsAscender(new) || awxversion.IsAscender(old) && awxversion.IsAWX(new)
}

func downgradeRisk(oldImage, newImage string) Change {
	old, new := releaseOf(oldImage), releaseOf(newImage)
	if old == nil || new == nil || !new.LessThan(old.Version) {
		return Change{}
	}
	detail := "AWX goes back from " + code(old.String()) + " to " + code(new.String()) + ", and a migration cannot be undone"
	if old.isGuess || new.isGuess {
		detail = "if the tags " + code(old.String()) + " and " + code(new.String()) + " are versions of AWX, the new image cannot open the database"
	}
	return risk(detail, "image",
		"Keep the newer image. Or, if it has migrated the database, add an AWXRestore of a backup from before the upgrade, with `force_drop_db`.")
}

// release is the version of AWX or Ascender in an image.
type release struct {
	*version.Version
	// isGuess is for a private build, whose tag only looks like a release.
	isGuess bool
}

// releaseOf is nil if the tag does not tell: a private build numbers its tags as it likes.
func releaseOf(image string) *release {
	if found, certain := awxversion.OfImage(image, ""); found != nil && (certain || found.AtLeast(awxversion.Oldest)) {
		return &release{Version: found}
	}
	if found, _ := awxversion.OfAscender(image); found != nil {
		return &release{Version: found}
	}
	_, tag, _ := object.SplitImage(image)
	if found := awxversion.Parse(tag); found != nil && awxversion.IsKnownRelease(found) {
		return &release{found, true}
	}
	return nil
}

// taskOf gives the Deployment of web where an overlay has deleted that of task.
func taskOf(in *instance.Instance) *instance.Workload { return cmp.Or(in.First(instance.Task), in.App) }

func awxImage(in *instance.Instance) string { return taskOf(in).MainContainer().Image }

// changesVersion is false for the same tag or digest from another registry.
func changesVersion(was, is *instance.Instance) bool {
	_, oldTag, oldDigest := object.SplitImage(awxImage(was))
	_, newTag, newDigest := object.SplitImage(awxImage(is))
	return oldTag != newTag || oldDigest != newDigest
}
