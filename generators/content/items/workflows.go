package items

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/content"
)

const nodesKey = "simplified_workflow_nodes"

var linkKeys = []string{"success_nodes", "failure_nodes", "always_nodes", "condition_nodes"}

// declareNodes makes objects of a workflow's nodes, and a link of the list.
func (c *catalog) declareNodes(workflow *object) {
	if !workflow.has(nodesKey) {
		return
	}
	links := []*reference{}
	for _, e := range get[[]*entry](workflow.entry, nodesKey) {
		node := newObject(nodes, e)
		if node.State == content.Absent { // it goes, as any that is not listed
			continue
		}
		node.Of = map[string]*content.Ref{parents[nodes]: &workflow.Ref}
		if workflow.State == content.Exists {
			node.State = content.Exists
		}
		for _, key := range linkKeys[:3] {
			e.values[key] = e.references(key)
		}
		c.declare(node)
		c.linkConditions(node)
		workflow.nodes = append(workflow.nodes, node)
		links = append(links, &reference{place: e.place, Ref: node.Ref, target: node, resolved: true})
	}
	workflow.values[nodesKey] = links
}

// linkConditions gives conditional links the form of the others, and keeps their conditions in a field.
func (c *catalog) linkConditions(node *object) {
	conditions := get[[]*entry](node.entry, "condition_nodes")
	if conditions == nil && !c.isAscender() {
		return
	}
	var links []*reference
	for _, e := range conditions {
		if name := e.text("identifier"); name != "" {
			links = append(links, &reference{place: e.at("identifier"), Ref: content.Ref{Type: nodes, Name: name}})
		}
	}
	node.values["condition_nodes"] = links
	if !c.isAWX() && conditions != nil {
		put(&node.Fields, "condition_edges", asJSON(conditions))
	}
}

func checkWorkflow(_ *catalog, o *object) {
	checkLaunchable(o)
	reportCycle(o.nodes, linkKeys...)
}

func checkNode(c *catalog, o *object) {
	switch {
	case !o.isSet("approval_node"):
		delete(o.values, "approval_node")
	case o.isSet("unified_job_template"):
		o.at("approval_node").errorf("cannot stand beside unified_job_template, since a node does one thing; make two nodes")
	default:
		delete(o.values, "unified_job_template")
	}
	linked := map[string]string{}
	for _, key := range linkKeys {
		for _, r := range o.references(key) {
			if earlier := linked[r.Name]; earlier != "" && earlier != key {
				r.errorf("%q is in %s too, and AWX allows one link between two nodes; keep one, or use always_nodes", r.Name, earlier)
			}
			linked[r.Name] = key
		}
	}
	checkPrompts(c, o)
}

// reportCycle reports each link that closes a circle among the objects.
func reportCycle(objects []*object, keys ...string) {
	var path []*object
	isOnPath := map[*object]bool{}
	var visit func(o *object)
	visit = func(o *object) {
		if _, seen := isOnPath[o]; seen {
			return
		}
		path, isOnPath[o] = append(path, o), true
		for _, key := range keys {
			for _, r := range o.references(key) {
				if isOnPath[r.target] {
					r.errorf("closes the circle %s; remove one of these links", circle(path[slices.Index(path, r.target):]))
				} else if r.target != nil {
					visit(r.target)
				}
			}
		}
		path, isOnPath[o] = path[:len(path)-1], false
	}
	for _, o := range objects {
		visit(o)
	}
}

func circle(objects []*object) string {
	var names []string
	for _, o := range objects {
		names = append(names, o.Name)
	}
	return strings.Join(append(names, names[0]), " -> ")
}
