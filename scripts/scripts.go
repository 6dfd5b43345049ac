// Package scripts embeds the Python and shell that run in the cluster. It serves the generators, and is not an API.
//
// No script may hold ${ or $$, which Flux would replace.
package scripts

import (
	"cmp"
	"embed"
	"path"
	"slices"
	"strings"
	"sync"
)

//go:embed __main__.py awx_krm/[a-z]*.py awx_krm/*.sql shell/*.sh
var files embed.FS

// Dir is where pods mount the scripts, and their configuration. The scripts name it too.
const Dir = "/opt/awx-krm"

const launcher = "__main__.py"

var textsByFile sync.Map

// Text returns a file, without the line that tells the linter its language. Every call gets the same copy.
func Text(name string) string {
	text, known := textsByFile.Load(name)
	if !known {
		text, _ = textsByFile.LoadOrStore(name, read(name))
	}
	return text.(string)
}

func read(name string) string {
	source := Path(name)
	if path.Ext(name) == ".sh" {
		source = "shell/" + name
	}
	text, err := files.ReadFile(source)
	if err != nil {
		panic(err) // a mistake in our own source, which any test of the caller shows
	}
	return strings.TrimPrefix(string(text), "#!/bin/sh\n")
}

// Path says where in Dir a file belongs.
func Path(name string) string {
	if kind := path.Ext(name); name != launcher && (kind == ".py" || kind == ".sql") {
		return "awx_krm/" + name
	}
	return name
}

// Python lists the files that `python Dir MODULE` needs for any of the modules. It follows
// only the imports at the top of a file, so name the modules that are imported later too.
func Python(modules ...string) []string {
	names := []string{launcher}
	for queue := slices.Clone(modules); len(queue) > 0; queue = queue[1:] {
		if name := queue[0] + ".py"; !slices.Contains(names, name) {
			names = append(names, name)
			queue = append(queue, importsOf(name)...)
		}
	}
	slices.Sort(names)
	return names
}

var importsByFile sync.Map

// importsOf reads a file once, though every pod of every instance asks.
func importsOf(name string) []string {
	modules, known := importsByFile.Load(name)
	if !known {
		modules = imports(Text(name))
		importsByFile.Store(name, modules)
	}
	return modules.([]string)
}

// imports reads `from .module import name` and `from . import module, module`, which may take several lines.
// Neither is a file's first line, which is its docstring.
func imports(source string) []string {
	var modules []string
	for _, statement := range strings.Split(source, "\nfrom .")[1:] {
		module, names, _ := strings.Cut(statement, " import ")
		end := "\n"
		if strings.HasPrefix(names, "(") {
			end = ")"
		}
		names, _, _ = strings.Cut(names, end)
		for name := range strings.SplitSeq(cmp.Or(module, names), ",") {
			if words := strings.Fields(strings.TrimPrefix(name, "(")); len(words) > 0 {
				modules = append(modules, words[0]) // what follows is `as` and another name
			}
		}
	}
	return modules
}
