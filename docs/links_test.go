package docs_test

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	fencedCode     = regexp.MustCompile("(?ms)^ *```.*?^ *```")
	linkTarget     = regexp.MustCompile(`\]\(([^)\s]+)\)`)
	headingText    = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnAnchor  = regexp.MustCompile(`[^\pL\pN _-]`)
	pathOfAPage    = regexp.MustCompile(`\bdocs/[a-z0-9/-]+\.md(#[a-z0-9-]+)?`)
	sourceFileName = regexp.MustCompile(`\.(go|py|yaml)$`)
)

func TestEveryLinkLeadsSomewhere(t *testing.T) {
	assert.Empty(t, brokenLinks(t, os.DirFS("..")))
}

func TestBrokenLinksAreFound(t *testing.T) {
	repository := fstest.MapFS{
		"README.md": {Data: []byte("[a](docs/a.md#awxs-key) [b](docs/b.md) [c](docs/a.md#comment) [d](docs) [e](https://example.com) [f](#none)")},
		"docs/a.md": {Data: []byte("## AWX's `key`\n[up](../README.md)\n```sh\n# comment\n[g](g.md)\n```")},
		"main.go":   {Data: []byte("// See docs/a.md and docs/c.md.")},
	}

	assert.Equal(t, []string{"README.md: docs/b.md", "README.md: docs/a.md#comment", "README.md: #none", "main.go: docs/c.md"}, brokenLinks(t, repository))
}

func TestTheIndexListsEveryGuideAndConcept(t *testing.T) {
	index, err := os.ReadFile("README.md")
	require.NoError(t, err)
	pages, err := fs.Glob(os.DirFS("."), "*/*.md")
	require.NoError(t, err)

	for _, page := range pages {
		if path.Dir(page) != "reference" {
			assert.True(t, strings.Contains(string(index), "]("+page), "docs/README.md has no link to %s", page)
		}
	}
}

// brokenLinks checks the relative links of Markdown files, and the pages that comments and messages name.
func brokenLinks(t *testing.T, repository fs.FS) []string {
	var broken []string
	require.NoError(t, fs.WalkDir(repository, ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if name := entry.Name(); entry.IsDir() && (name == ".git" || name == "testdata" || name == "vendor") {
			return fs.SkipDir
		}
		for _, link := range linksIn(t, repository, file) {
			from := file
			if path.Ext(file) != ".md" {
				from = "README.md"
			}
			if !leadsSomewhere(t, repository, from, link) {
				broken = append(broken, fmt.Sprintf("%s: %s", file, link))
			}
		}
		return nil
	}))
	return broken
}

func linksIn(t *testing.T, repository fs.FS, file string) []string {
	var links []string
	switch {
	case path.Ext(file) == ".md":
		for _, match := range linkTarget.FindAllStringSubmatch(outsideCode(t, repository, file), -1) {
			if !strings.Contains(match[1], "://") {
				links = append(links, match[1])
			}
		}
	case sourceFileName.MatchString(file) && file != "docs/links_test.go":
		links = pathOfAPage.FindAllString(outsideCode(t, repository, file), -1)
	}
	return links
}

func leadsSomewhere(t *testing.T, repository fs.FS, from, link string) bool {
	target, anchor, _ := strings.Cut(link, "#")
	file := from
	if target != "" {
		file = path.Join(path.Dir(from), target)
	}
	if _, err := fs.Stat(repository, file); err != nil || anchor == "" {
		return err == nil
	}
	for _, heading := range headingText.FindAllStringSubmatch(outsideCode(t, repository, file), -1) {
		// This is how GitHub names a heading.
		if strings.ReplaceAll(notInAnAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == anchor {
			return true
		}
	}
	return false
}

func outsideCode(t *testing.T, repository fs.FS, file string) string {
	text, err := fs.ReadFile(repository, file)
	require.NoError(t, err)
	return fencedCode.ReplaceAllString(string(text), "")
}
