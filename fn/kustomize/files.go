package kustomize

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/provider"
	"sigs.k8s.io/kustomize/api/resmap"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/awx-krm/awx-krm/fn/stream"
)

// hookedFiles is the disk as kustomize sees it: kustomizations and plugin configs
// are checked as they are read, and call our hook where they named our function.
type hookedFiles struct {
	filesys.FileSystem
	root, namespace string
	// givenRoot is root as the user wrote it.
	givenRoot string
	factory   *resmap.Factory
	reader    *stream.Reader
	programs  Programs

	// kustomizationFiles maps each one's real path to the folder that it describes.
	kustomizationFiles map[string]string
	// kustomizations has those that were read, by that folder.
	kustomizations map[string]*kustomization
	// manifests holds the real paths that are listed as resources or plugins.
	manifests map[string]bool
	// pluginSources holds the real paths of the files and folders that are listed as plugins.
	pluginSources map[string]bool
	// crds holds the real paths that are listed as such.
	crds map[string]bool
	// virtual holds the files that we add, which are not on the disk.
	virtual map[string][]byte
	// readsData says that a generator is running. What it reads goes into a Secret or a ConfigMap as it is.
	readsData bool
	// lastGenerator is the entry whose objects kustomize has last been given.
	lastGenerator source
	// lastProgram is the config of the other program that kustomize has last started.
	lastProgram source

	origins  *origins
	readings []reading
	listings []listing
	refusal  error
}

func newHookedFiles(disk filesys.FileSystem, root, givenRoot string, options Options, reader *stream.Reader) *hookedFiles {
	return &hookedFiles{
		FileSystem: disk, root: root, givenRoot: givenRoot, namespace: options.Namespace, programs: options.Programs, reader: reader, origins: newOrigins(),
		factory:            resmap.NewFactory(provider.NewDefaultDepProvider().GetResourceFactory()),
		kustomizationFiles: map[string]string{}, kustomizations: map[string]*kustomization{}, virtual: map[string][]byte{},
		crds: map[string]bool{}, manifests: map[string]bool{}, pluginSources: map[string]bool{},
	}
}

// CleanedAbs notes which files are kustomizations. Kustomize calls it before each read, and
// only here do we see a file's name before links are followed.
func (f *hookedFiles) CleanedAbs(path string) (filesys.ConfirmedDir, string, error) {
	if f.virtual[path] != nil {
		return filesys.ConfirmedDir(filepath.Dir(path)), filepath.Base(path), nil
	}
	dir, file, err := f.FileSystem.CleanedAbs(path)
	if err == nil && slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) {
		f.kustomizationFiles[dir.Join(file)] = filepath.Dir(path)
	}
	return dir, file, err
}

func (f *hookedFiles) ReadFile(path string) ([]byte, error) {
	if text := f.virtual[path]; text != nil {
		return text, nil
	}
	if f.IsDir(path) { // kustomize tries each entry as a file first
		return f.FileSystem.ReadFile(path)
	}
	opened, err := f.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = opened.Close() }()
	text, err := f.read(opened, path)
	return text, f.refuse(err)
}

func (f *hookedFiles) read(in io.Reader, path string) ([]byte, error) {
	r := reading{file: f.shown(path), isManifest: f.manifests[path]}
	if f.readsData {
		var raw bytes.Buffer
		_, err := f.reader.Screen(io.TeeReader(in, &raw), r.file)
		f.origins.addData(r.file, raw.Bytes())
		return raw.Bytes(), err
	}
	screen := f.reader.Screen
	if r.isManifest {
		screen = f.reader.ScreenManifest
	}
	var err error
	if r.Screened, err = screen(in, r.file); err != nil {
		return nil, err
	}
	if dir, ok := f.kustomizationFiles[path]; ok {
		return f.hookKustomization(r, dir)
	}
	f.readings = append(f.readings, r)
	switch {
	case f.pluginSources[path]:
		return f.hookPlugins(r)
	case r.isManifest:
		f.origins.add(r.file, r.Documents)
	case f.crds[path]:
		if err := checkCRDs(r.Text); err != nil {
			return nil, fmt.Errorf("%s: %w", r.file, err)
		}
	}
	return r.Text, nil
}

// readInline holds the YAML in a string to the same limits as a file.
func (f *hookedFiles) readInline(text string, at source) (r reading, err error) {
	r.file = at.file
	r.Screened, err = f.reader.ScreenInline(text, at.file, at.node)
	f.readings = append(f.readings, r)
	return r, err
}

// refuse keeps the first error of ours, since kustomize wraps it in its own, or reports the file as missing.
func (f *hookedFiles) refuse(err error) error {
	f.refusal = cmp.Or(f.refusal, err)
	return err
}

// shown is a real path as seen from the folder that the user named.
func (f *hookedFiles) shown(path string) string {
	if relative, err := filepath.Rel(f.root, path); err == nil {
		return filepath.Join(f.givenRoot, relative)
	}
	return path
}

func (f *hookedFiles) hookPlugins(r reading) ([]byte, error) {
	if err := f.load(r.Text); err != nil {
		return nil, cmp.Or(f.faultIn(r), sourceOf(r.file, r.first()).errorf("%s", withoutValues(err)))
	}
	configs, _ := f.factory.NewResMapFromBytes(r.Text) // load has done that
	f.origins.add(r.file, r.Documents)
	if err := f.redirect(configs); err != nil {
		return nil, err
	}
	return configs.AsYaml()
}
