package reference_test

import (
	"encoding/json"
	"flag"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/awx-krm/awx-krm/generators"
)

var update = flag.Bool("update", false, "rewrite comments.json and the generated pages of docs/reference")

const (
	sourceDir = "../.."
	pagesDir  = "../../../docs/reference"
)

func TestGeneratedFilesMatchTheTypes(t *testing.T) {
	inSource, used := sourceComments(t), map[string]string{}
	manual := generators.Manual()
	manual.Comment = func(name string) string {
		assert.NotEmpty(t, inSource[name], "%s needs a comment, which is its entry in the reference", name)
		used[name] = inSource[name]
		return inSource[name]
	}

	files := map[string]string{}
	for name, page := range manual.Pages() {
		files[filepath.Join(pagesDir, name)] = page
	}
	var comments strings.Builder
	encoder := json.NewEncoder(&comments)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	require.NoError(t, encoder.Encode(used))
	files["comments.json"] = comments.String()

	if *update {
		for _, path := range generatedPages(t) {
			require.NoError(t, os.Remove(path))
		}
		for path, text := range files {
			require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
		}
	}
	pages := generatedPages(t)
	assert.Len(t, pages, len(files)-1, "run `make golden`")
	for _, path := range append(pages, "comments.json") {
		committed, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, files[path], string(committed), "%s is out of date; run `make golden`", path)
	}
}

// generatedPages leaves out the pages of the reference that are written by hand.
func generatedPages(t *testing.T) []string {
	pages, err := filepath.Glob(pagesDir + "/*")
	require.NoError(t, err)
	return slices.DeleteFunc(pages, func(path string) bool {
		page, err := os.ReadFile(path)
		require.NoError(t, err)
		return !strings.HasPrefix(string(page), "<!-- Generated")
	})
}

// sourceComments has the comment on each struct under generators/, and on each of its fields.
func sourceComments(t *testing.T) map[string]string {
	comments := map[string]string{}
	require.NoError(t, fs.WalkDir(os.DirFS(sourceDir), ".", func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(sourceDir, path), nil, parser.ParseComments)
		if err == nil {
			addComments(comments, strings.TrimPrefix(filepath.ToSlash(filepath.Dir(path)), "."), file)
		}
		return err
	}))
	return comments
}

func addComments(comments map[string]string, folder string, file *ast.File) {
	add := func(name string, comment *ast.CommentGroup) {
		if comment != nil {
			comments[folder+"."+name] = strings.Join(strings.Fields(comment.Text()), " ")
		}
	}
	var declaration *ast.GenDecl
	for node := range ast.Preorder(file) {
		switch node := node.(type) {
		case *ast.GenDecl:
			declaration = node
		case *ast.TypeSpec:
			add(node.Name.Name, declaration.Doc)
			add(node.Name.Name, node.Doc)
			if structure, ok := node.Type.(*ast.StructType); ok {
				for _, field := range structure.Fields.List {
					for _, name := range field.Names {
						add(node.Name.Name+"."+name.Name, field.Doc)
					}
				}
			}
		}
	}
}
