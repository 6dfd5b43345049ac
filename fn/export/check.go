package export

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/operatorapi"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// entryField splits spec.controller_hosts[3].name, and spec.controller_settings.NAME.
var entryField = pattern.New(`^spec\.\w+[.\[](\w+)\]?\.?(.*)`)

// workingFolder renders its own result. An old AWX holds things that it would refuse today, such as a template whose
// inventory was deleted. Each is left out, with the render's reason, until the rest works.
func (s *snapshot) workingFolder(deploymentName string) (*folder, error) {
	for {
		entries, preloaded := withoutPreloaded(s.entries())
		f := newFolder(entries, s.lists[organizations], deploymentName)
		diagnostics, err := s.render(f, deploymentName)
		if err != nil {
			return nil, err
		}
		if !diag.Has(diagnostics, diag.Error) {
			f.ignoreWarnings(diagnostics)
			s.reportObjects(entries, preloaded)
			return f, nil
		}
		for _, d := range diagnostics {
			if d.Severity == diag.Error && !s.leaveOut(f.byFile[d.File], d) {
				return nil, fmt.Errorf("the files would not render: %s", d)
			}
		}
		s.leaveOutOrphans()
	}
}

func (s *snapshot) render(f *folder, deploymentName string) ([]diag.Diagnostic, error) {
	awx := document(operatorapi.AWXGroup+"/v1beta1", "AWX")
	if s.api.isAscender {
		awx = document(operatorapi.AscenderGroup+"/v1beta1", "Ascender")
	}
	items := []generators.Item{{Node: put(awx, "metadata", put(mapping(), "name", yamlnode.String(deploymentName))), File: "--deployment-name"}}
	for _, file := range slices.Sorted(maps.Keys(f.resources)) {
		text, err := printYAML(f.resources[file])
		if err != nil {
			return nil, err
		}
		documents, err := yamlnode.Parse(text)
		if err != nil {
			return nil, err
		}
		items = append(items, generators.Item{Node: yamlnode.Resolve(documents[0]), File: file})
	}
	return generators.Render(items, generators.Options{}).Diagnostics, nil
}

// leaveOut is false for an error that is about no entry.
func (s *snapshot) leaveOut(entries []*entry, d diag.Diagnostic) bool {
	const reason = "Refused by the render; correct them in AWX, or write them by hand"
	match := entryField.FindStringSubmatch(d.Field)
	if match == nil || len(entries) == 0 {
		return false
	}
	problem := strings.TrimSpace(match[2] + " " + d.Message)
	if entries[0].kind.list == settings {
		delete(s.settings, match[1])
		s.omissions.add(reason, "setting "+match[1]+": "+problem)
		return yamlnode.Lookup(entries[0].node, match[1]) != nil
	}
	i, err := strconv.Atoi(match[1])
	if err != nil || i >= len(entries) {
		return false
	}
	if e := entries[i]; e.object != nil {
		e.object.leftOut, e.object.nameless = reported, true
		s.omissions.add(reason, e.object.title()+": "+problem)
	} else {
		role := yamlnode.Items(e.node, "roles")[0].Value
		s.grants = slices.DeleteFunc(s.grants, func(g grant) bool { return g.name == role && slices.Contains(e.targets, g.on) })
		for _, target := range e.targets {
			s.omissions.add(reason, "role "+role+" on "+target.title()+": "+problem)
		}
	}
	return true
}

// ignoreWarnings lets the files pass --strict. They warn of slips of the pen, and these files say what AWX holds.
func (f *folder) ignoreWarnings(diagnostics []diag.Diagnostic) {
	codes := map[string][]string{}
	for _, d := range diagnostics {
		if d.Severity == diag.Warning && f.resources[d.File] != nil {
			codes[d.File] = append(codes[d.File], d.Code)
		}
	}
	for file, all := range codes {
		list := yamlnode.String(strings.Join(slices.Compact(slices.Sorted(slices.Values(all))), ","))
		put(yamlnode.Lookup(f.resources[file], "metadata"), "annotations", put(mapping(), diag.IgnoreAnnotation, list))
	}
}
