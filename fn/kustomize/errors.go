package kustomize

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

// Kustomize's errors name no line, and many quote whole objects. Each passes through withoutValues, and gets a place.
// All searching is done after a failure, so it costs a good build nothing, and refuses nothing that kustomize takes.

var (
	// wrappers tell the way through the bases, and that a folder is no file.
	wrappers = pattern.New(`^.*((recursed \w+ (of|from) path|resources from) '[^']*'|must resolve to a file'|accumulating \w+|accumulateDirectory|merging from generator &\{[^}]*\}): "?`)
	// These are printed as Go values.
	goID  = pattern.New(`resid\.ResId\{.*?Kind:\W+(\w+).*?Name:[\\"]+([^\\"]*)[^}]*\}`)
	goVar = pattern.New(`var '\{([\w-]*) [^']*'`)
	// goType is a value of the wrong shape, in the words of Go's JSON decoder.
	goType = pattern.New(`cannot unmarshal (\w+) .*?Go struct field \S*\.(\w+) of type (\[\]|\S+)\S*`)
	// noise has the lines within a document, and the login of a URL.
	noise = pattern.New(`MalformedYAMLError: |error converting YAML to JSON: |(^|\s)(?:(?:yaml|json): )+|unmarshal errors:\s+|line \d+: | at line \d+|(//)[^/\s]*@`)
	// quotation begins where kustomize quotes its input: an object in any of its forms, or a value after one of these words.
	quotation = pattern.New(`\n|\\n|&?map\[|&?\{|\[\]\w|\[patch: |\[\d+ \d|!!\w+ ` + "`" + `|node contents|content summary|unknown anchor '|': must build at` +
		`|, key: |for value |value='|separator: |JsonOp=|Patch=|a target for patch |^decoding |is not a string: `)
)

// withoutValues keeps of kustomize's error what stands before its first quotation.
func withoutValues(err error) string {
	text := wrappers.ReplaceAllString(fmt.Sprint(err), "")
	text = goVar.ReplaceAllString(goID.ReplaceAllString(text, "$1 $2"), "var $1")
	text = goType().ReplaceAllStringFunc(text, wrongShape)
	text = noise.ReplaceAllString(text, "$1$2")
	if at := quotation().FindStringIndex(text); at != nil {
		text = strings.TrimSuffix(strings.TrimRight(text[:at[0]], " :,;"), " in object")
		text = strings.TrimSuffix(strings.TrimSuffix(text, " from"), " in")
	}
	if text == "" {
		return "kustomize cannot read this"
	}
	return text
}

// shapes has our words for JSON's and Go's. Any other type of a kustomization's field is a map.
var shapes = map[string]string{
	"array": "a list", "[]": "a list", "bool": "true or false", "number": "a number", "int": "a whole number", "int64": "a whole number",
	"string": "text", "types.PatchStrategicMerge": "text", "types.SortOrder": "text",
}

func wrongShape(message string) string {
	match := goType.FindStringSubmatch(message)
	return fmt.Sprintf("%s: has %s where %s belongs", match[2], cmp.Or(shapes[match[1]], "a map"), cmp.Or(shapes[match[3]], "a map"))
}

// withoutPanic runs kustomize's code, which panics on many values of a shape that it does not expect.
func withoutPanic(run func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize cannot process this input (%s); look for an empty entry, or a list, a map or a value where another of these belongs", withoutValues(fmt.Errorf("%v", cause)))
		}
	}()
	return run()
}

// reading is a text that kustomize was given.
type reading struct {
	stream.Screened
	file string
	// isManifest says that it must hold objects, and nothing else.
	isManifest bool
}

func (r reading) first() *yaml.Node {
	if len(r.Documents) == 0 {
		return nil
	}
	return r.Documents[0]
}

// programFailure matches what kustomize says of an exec function and of a legacy plugin.
var programFailure = pattern.New(`couldn't execute function|failure in plugin configured via`)

// explain gives a place to an error that no plugin and no kustomization has answered for.
func (f *hookedFiles) explain(err error) error {
	if strings.Contains(err.Error(), "merging from generator") {
		return f.lastGenerator.errorf("%s", withoutValues(err))
	}
	if f.lastProgram.node != nil && programFailure.MatchString(err.Error()) {
		return f.lastProgram.errorf("%s", withoutValues(err))
	}
	listing := f.listingIn(err.Error())
	if match := duplicate.FindStringSubmatch(err.Error()); match != nil {
		return f.explainDuplicate(listing, match[1], match[2])
	}
	if fault := f.faultIn(f.readings...); fault != nil {
		return fault
	}
	if listing == nil {
		return fmt.Errorf("%s: %s", f.kustomizationIn(f.root).file, withoutValues(err))
	}
	return listing.errorf("%s", withoutValues(err))
}

// listingIn finds the innermost entry of a kustomization whose path an error names, or nil.
func (f *hookedFiles) listingIn(text string) *listing {
	for _, l := range slices.Backward(f.listings) {
		if strings.Contains(text, "'"+l.path+"'") {
			return &l
		}
	}
	return nil
}

var duplicate = pattern.New(`already registered id: (\w+)\.[^/]*/(.+?)\.[^.'"]+(['"]|$)`)

// explainDuplicate is for an object that two bases or two files hold. second is the entry that brings it again, if that is known.
func (f *hookedFiles) explainDuplicate(second *listing, kind, name string) error {
	if second != nil && f.IsDir(second.path) {
		return second.errorf("%s has %s %s, and so has an entry before it under resources; list only one of the two, "+
			"and by their paths the files that you need of the other, such as an AWXRestore", second.node.Value, kind, name)
	}
	var found []source
	for _, r := range f.readings {
		for _, document := range r.Documents {
			if ref := object.RefOf(document); r.isManifest && ref.Kind == kind && ref.Name == name {
				found = append(found, sourceOf(r.file, document))
			}
		}
	}
	at, other := f.kustomizationIn(f.root).source, "in an entry before this one"
	if last := len(found) - 1; last > 0 && found[last].String() != found[last-1].String() {
		at, other = found[last], "at "+found[last-1].String()
	} else if second != nil {
		at = second.source
	}
	return at.errorf("%s %s is %s too; keep one, and change it with a patch", kind, name, other)
}

// faultIn finds the last text that cannot be read, and the line in it. It is nil if all can.
func (f *hookedFiles) faultIn(readings ...reading) error {
	for _, r := range slices.Backward(readings) {
		if r.Fault != nil && (!r.isManifest || f.load(r.Text) != nil) {
			return r.Fault
		}
		for _, document := range r.Documents {
			if yamlnode.Text(document, "apiVersion") == "" {
				continue
			}
			if err := faultWithin(sourceOf(r.file, document), f.load); err != nil {
				return err
			}
		}
		if !r.isManifest {
			continue
		}
		if err := f.load(r.Text); err != nil {
			return fmt.Errorf("%s:1: %s", r.file, withoutValues(err))
		}
	}
	return nil
}

// load takes a text as far as a build takes each object.
func (f *hookedFiles) load(text []byte) error {
	return withoutPanic(func() error {
		resources, err := f.factory.NewResMapFromBytes(text)
		if err != nil {
			return err
		}
		if _, err = normalized(resources); errors.Is(err, errNotObjects) {
			return errNotObjects
		}
		return err
	})
}

// faultWithin gives the error of read a line. At each level it finds how few of the entries give that error, and goes into the last of them.
func faultWithin(s source, read func([]byte) error) error {
	whole := yamlnode.WrittenOut(s.node)
	yamlnode.MakePrintable(whole, false)
	outcome := func() string {
		text, _ := stream.Print(whole) // what was parsed can be printed
		if err := read(text); err != nil {
			return withoutValues(err)
		}
		return ""
	}
	fault := outcome()
	if fault == "" {
		return nil
	}
	for n := whole; len(n.Content) > 0; {
		all, size := n.Content, 1
		if n.Kind == yaml.MappingNode {
			size = 2
		}
		needed := size * sort.Search(len(all)/size, func(count int) bool {
			n.Content = all[:count*size]
			return outcome() == fault
		})
		if n.Content = all[:needed]; needed > 0 {
			s.line, n = all[needed-size].Line, all[needed-1]
		}
	}
	return s.errorf("%s", fault)
}
