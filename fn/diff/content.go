package diff

import (
	"cmp"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
)

// What a change does inside AWX: to the objects that AWXContent resources declare.

// The effects that only content has.
const (
	Rename Effect = "rename"
	// Stay is for an object that leaves the input, and is not deleted.
	Stay Effect = "stay"
)

// ContentChange is one effect on one object in AWX. It holds names, and no field's value.
type ContentChange struct {
	Effect    Effect `json:"effect"`
	Namespace string `json:"namespace"`
	Instance  string `json:"instance"`
	Resource  string `json:"resource"`
	content.Ref
	FormerName string `json:"formerName,omitempty"`
	// Fields get another value. Those in Unset are no longer declared, and keep theirs.
	Fields []string `json:"fields,omitempty"`
	Unset  []string `json:"unset,omitempty"`

	// why explains a deletion, or that there is none.
	why string
	// isPutOff says that `prune` deletes it as soon as that reason is gone.
	isPutOff bool
}

// declared is the content of one version of an instance.
type declared struct {
	content.Rendered
	// job is nil if there is no content, or the instance is idle.
	job *instance.Workload
	// pod shows where the secrets come from.
	pod reader
	// isUnreadable says that there is content, but the side lacks some of it.
	isUnreadable bool
}

// contentOf takes a nil instance.
func (s *Side) contentOf(in *instance.Instance) (d declared) {
	if in == nil {
		return d
	}
	for _, w := range in.All(instance.Content) {
		for _, container := range object.Containers(&w.Template.Spec) {
			if container.Name == instance.ContentContainer && w.Is(object.Job) && s.manages(w.Object) {
				d.job, d.pod = w, reader{s, w.Namespace, &w.Template.Spec, container}
			}
		}
	}
	rendered, err := content.Read(in)
	d.Rendered, d.isUnreadable = rendered, err != nil
	return d
}

// addContent lists the changes to an instance's content, in place of those to the ConfigMaps that hold it. was may be nil.
func (c *comparison) addContent(was, is *instance.Instance) {
	old, new := c.old.contentOf(was), c.new.contentOf(is)
	runner := cmp.Or(new.job, is.App).Object
	if old.isUnreadable || new.isUnreadable {
		if len(c.pairs) > 0 {
			c.add(runner, cannotTell("content is deleted", "a side lacks some of the ConfigMaps that hold it", "", "Compare all that awx-krm renders, and leave those ConfigMaps as they are."))
		}
		return
	}
	changes := newItemComparison(c, old, new).changes()
	sortContent(changes)
	for i := range changes {
		changes[i].Namespace, changes[i].Instance = is.Namespace, is.Name
	}
	c.content = append(c.content, changes...)
	for _, found := range contentFindings(changes, old, new) {
		c.addRisk(is, runner, found)
	}
}

// foldContentConfigMaps leaves the items out of the objects' changes. They are JSON, in which a secret is hard to find and hide.
func (c *comparison) foldContentConfigMaps() {
	folded := map[outcome]bool{}
	c.pairs = slices.DeleteFunc(c.pairs, func(p pair) bool {
		o := p.latest()
		// The Job speaks for its own ConfigMap, which has the items' digest.
		isOfJob := o.Is(object.ConfigMap) && strings.Contains(o.Name, instance.ContentScriptsName("")) && o.Has("data", instance.JobFile)
		if !content.IsPart(o) && !isOfJob || p.old != nil && p.new != nil && p.differsAt("metadata") {
			return false
		}
		for _, effect := range []Effect{Create, Update, Delete} {
			folded[outcome{effect, o.Kind, o.Namespace, o.Name}] = true
		}
		return true
	})
	c.dropChanges(folded)
}
