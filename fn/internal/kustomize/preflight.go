package kustomize

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/awx-krm/awx-krm/fn/internal/stream"
)

// maxFolders keeps a preflight short where bases include one another very many times.
const maxFolders = 10_000

// preflight looks for input that is beyond a limit before kustomize starts, which could work
// for minutes before it opens that file. Every other fault is left for kustomize to report.
type preflight struct {
	disk  filesys.FileSystem
	guard stream.Guard
	// including is the way to the current folder. As in kustomize, a base is read each time it is included.
	including []filesys.ConfirmedDir
	folders   int
}

func checkAhead(disk filesys.FileSystem, root filesys.ConfirmedDir) error {
	p := preflight{disk: disk}
	if err := p.folder(root, ""); err != nil {
		return err
	}
	return p.guard.CheckStringFields()
}

// folder gets a user if its resources configure the plugins of that other folder.
func (p *preflight) folder(dir, user filesys.ConfirmedDir) error {
	if p.folders++; p.folders > maxFolders || slices.Contains(p.including, dir) {
		return nil
	}
	p.including = append(p.including, dir)
	defer func() { p.including = p.including[:len(p.including)-1] }()
	for _, name := range konfig.RecognizedKustomizationFileNames() {
		if path, isFolder := p.locate(dir, name); path != "" && !isFolder {
			return p.kustomization(dir, path, user)
		}
	}
	return nil
}

func (p *preflight) kustomization(dir filesys.ConfirmedDir, path string, user filesys.ConfirmedDir) error {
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
	if err := p.entries(dir, resources(k), user); err != nil {
		return err
	}
	if err := p.entries(dir, plugins(k), dir); err != nil {
		return err
	}
	for _, inline := range plugins(k) {
		if err := p.entries(dir, pluginPaths([]byte(inline)), ""); err != nil {
			return err
		}
	}
	return p.entries(dir, otherPaths(k), "")
}

func (p *preflight) entries(dir filesys.ConfirmedDir, entries []string, user filesys.ConfirmedDir) error {
	for _, entry := range entries {
		if err := p.entry(dir, entry, user); err != nil {
			return err
		}
	}
	return nil
}

func (p *preflight) entry(dir filesys.ConfirmedDir, entry string, user filesys.ConfirmedDir) error {
	path, isFolder := p.locate(dir, entry)
	if isFolder {
		return p.folder(filesys.ConfirmedDir(path), user)
	}
	if err := p.file(path); err != nil || user == "" {
		return err
	}
	configs, _ := p.disk.ReadFile(path) // no text names no file
	return p.entries(user, pluginPaths(configs), "")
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
