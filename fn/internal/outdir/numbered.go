package outdir

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
)

// numberedDir matches the staging folders of earlier versions, which kept no journal.
// They wrote the changed files there, then the list, and then moved them out in that order.
var numberedDir = regexp.MustCompile(`^\.awx-krm-\d+$`)

// settleNumbered removes those staging folders, and the unlisted files that came out of them.
func (f folder) settleNumbered(listed map[string]bool) error {
	entries, err := os.ReadDir(f.dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		if !entry.IsDir() || !numberedDir.MatchString(entry.Name()) {
			continue
		}
		// One that another user's run left cannot be read, and is in nobody's way.
		staged, err := os.ReadDir(f.path(entry.Name()))
		if err != nil || slices.ContainsFunc(staged, isForeign) {
			continue
		}
		// The list goes before the files beside it, which would otherwise seem to have been moved.
		for _, name := range append(f.movedOut(entry.Name(), listed), filepath.Join(entry.Name(), listFile), entry.Name()) {
			if err := f.disk.RemoveAll(name); err != nil {
				return err
			}
		}
	}
	return nil
}

func isForeign(entry fs.DirEntry) bool {
	return !entry.Type().IsRegular() || entry.Name() != listFile && !ourFileName.MatchString(entry.Name())
}

// movedOut names the unlisted files that a staging folder lists and no longer holds. The folder may be
// months old, so a file that was written since is the user's, and a list written since makes it void.
func (f folder) movedOut(staging string, listed map[string]bool) (names []string) {
	stagedList, err := os.Stat(f.path(staging, listFile))
	if err != nil {
		return nil
	}
	isFromThen := func(name string) bool {
		info, err := os.Lstat(f.path(name))
		return err == nil && info.Mode().IsRegular() && !info.ModTime().After(stagedList.ModTime())
	}
	text, _ := os.ReadFile(f.path(staging, listFile)) // no text is no list of ours
	planned, ours := parseList(text)
	if !ours || len(listed) > 0 && !isFromThen(listFile) {
		return nil
	}
	for name := range planned {
		if !listed[name] && !exists(f.path(staging, name)) && isFromThen(name) {
			names = append(names, name)
		}
	}
	return names
}
