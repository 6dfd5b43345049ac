package items

import (
	"strings"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
)

func checkProject(_ *catalog, o *object) {
	if o.values["scm_type"] == "" { // as `awx export` writes it
		o.values["scm_type"] = "manual"
	}
	switch o.text("scm_type") {
	case "manual":
		o.values["scm_type"] = ""
		o.refuse("is not for a manual project, which is never synced; remove it", "scm_update_on_launch", "scm_delete_on_update", "scm_track_submodules", "scm_clean")
	case "":
		if o.isSet("scm_url") && !o.has("copy_from") && !o.failed() {
			o.notef(diag.ContentIncomplete, "has scm_url and no scm_type, so a new project would be a manual one; add scm_type: git")
		}
	case "insights":
	default:
		if o.has("scm_url") && !o.isSet("scm_url") {
			o.at("scm_url").errorf("is required with scm_type %s; add the address", o.text("scm_type"))
		} else if !o.has("scm_url") && !o.has("copy_from") && !o.failed() {
			o.notef(diag.ContentIncomplete, "has no scm_url, so it can change %s but not create it", title(o.Ref))
		}
		if o.text("scm_type") != "git" {
			o.refuse("is only for scm_type: git; remove it", "scm_refspec", "scm_track_submodules")
		}
		if o.text("scm_type") == "archive" {
			o.refuse("is not for an archive; remove it", "scm_branch")
		}
		delete(o.values, "local_path") // AWX chooses it, and `awx export` writes it all the same
	}
}

// checkBranch is for a template or an inventory source.
func checkBranch(o *object, projectKey string) {
	if project := o.target(projectKey); o.isSet("scm_branch") && project.isWhole() && project.isSet("scm_url") && !project.isSet("allow_override") {
		o.at("scm_branch").errorf("needs allow_override: true on %s; add that, or remove this", title(project.Ref))
	}
}

func checkEnvironment(_ *catalog, o *object) {
	if image := strings.TrimSpace(o.text("image")); o.has("image") && (image == "" || strings.Contains(flux.Mask(image), " ") || strings.Contains(image, "://")) {
		o.at("image").errorf("must be an image such as quay.io/ansible/awx-ee:24.6.1")
	}
}
