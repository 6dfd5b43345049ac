package kustomize

import (
	"os"
	"path/filepath"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/awx-krm/awx-krm/fn/internal/stream"
)

// preflight looks for input that is beyond a limit before kustomize starts, which could work
// for minutes before it opens that file. Every other fault is left for kustomize to report.
type preflight struct {
	disk    filesys.FileSystem
	guard   stream.Guard
	visited map[filesys.ConfirmedDir]bool
}

func checkAhead(disk filesys.FileSystem, root filesys.ConfirmedDir) error {
	p := preflight{disk: disk, visited: map[filesys.ConfirmedDir]bool{}}
	if err := p.folder(root); err != nil {
		return err
	}
	return p.guard.CheckStringFields()
}

func (p *preflight) folder(dir filesys.ConfirmedDir) error {
	if p.visited[dir] {
		return nil
	}
	p.visited[dir] = true
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path, isFolder := p.locate(dir, name); path != "" && !isFolder {
			return p.kustomization(dir, path)
		}
	}
	return nil
}

func (p *preflight) kustomization(dir filesys.ConfirmedDir, path string) error {
	if err := p.file(path); err != nil {
		return err
	}
	text, _ := p.disk.ReadFile(path) // no text makes an empty kustomization
	if err := new(stream.Guard).Check(text, path); err != nil {
		return err
	}
	var k types.Kustomization
	if k.Unmarshal(text) != nil {
		return nil //nolint:nilerr // kustomize reports it
	}
	for _, inline := range inlineYAML(k) {
		if err := p.guard.Skim(strings.NewReader(inline), "inline YAML"); err != nil {
			return err
		}
	}
	for _, entry := range namedPaths(k) {
		if err := p.entry(dir, entry); err != nil {
			return err
		}
	}
	return nil
}

func (p *preflight) entry(dir filesys.ConfirmedDir, entry string) error {
	path, isFolder := p.locate(dir, entry)
	if isFolder {
		return p.folder(filesys.ConfirmedDir(path))
	}
	return p.file(path)
}

// locate returns an entry's real path, or nothing if kustomize would not read it.
func (p *preflight) locate(dir filesys.ConfirmedDir, entry string) (path string, isFolder bool) {
	if !filepath.IsAbs(entry) {
		entry = dir.Join(entry)
	}
	parent, file, err := p.disk.CleanedAbs(entry)
	if err != nil || file != "" && !parent.HasPrefix(dir) {
		return "", false
	}
	return parent.Join(file), file == ""
}

func (p *preflight) file(path string) error {
	opened, err := os.Open(path)
	if err != nil {
		return nil //nolint:nilerr // kustomize reports it
	}
	defer func() { _ = opened.Close() }()
	return p.guard.Skim(opened, path)
}
