package cli

import (
	"cmp"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/awx-krm/awx-krm/fn/diff"
	"github.com/awx-krm/awx-krm/fn/kustomize"
	"github.com/awx-krm/awx-krm/fn/stream"
	"github.com/awx-krm/awx-krm/generators"
	"github.com/awx-krm/awx-krm/internal/diag"
)

// diffInput is one side of a diff, on its way from a path to objects.
type diffInput struct {
	// path is "" for a side that does not exist.
	path     string
	isNew    bool
	reader   *stream.Reader
	programs kustomize.Programs
	// rename turns the paths of a temporary copy into those that the user knows.
	rename *strings.Replacer

	items []generators.Item
	side  *diff.Side
}

// compareSides reads both sides before it renders one, since a dump gives the other side its namespace.
func compareSides(cmd *cobra.Command, namespace string, old, new *diffInput) (diff.Report, error) {
	oldErr := old.read(cmd)
	if oldErr != nil && !old.isMalformed(oldErr) {
		return diff.Report{}, old.failure(oldErr)
	}
	if err := new.read(cmd); err != nil {
		return diff.Report{}, new.failure(err)
	}
	for _, in := range []*diffInput{old, new} {
		if in.side != nil {
			namespace = cmp.Or(namespace, in.side.Namespace())
		}
	}
	if err := new.renderNew(cmd, namespace); err != nil {
		return diff.Report{}, new.failure(err)
	}
	mender := &diff.Mender{New: new.side}
	if oldErr == nil {
		oldErr = old.renderOld(namespace, mender)
	}
	if oldErr != nil {
		cmd.PrintErrln("note:", old.failure(oldErr))
	}
	return mender.Compare(old.side), nil
}

// isMalformed tells a file that a commit has broken from a wrong path, a failed pipe and a dump that lacks objects.
func (in *diffInput) isMalformed(err error) bool {
	_, isUnreadable := errors.AsType[*fs.PathError](err)
	return in.path != "-" && !isUnreadable && !isMissing(in.path) && !diff.IsDump(in.items)
}

func (in *diffInput) read(cmd *cobra.Command) (err error) {
	if in.path == "" || isKustomization(in.path) {
		return nil
	}
	if in.items, err = in.reader.ReadPaths([]string{in.path}, cmd.InOrStdin()); err == nil && diff.IsDump(in.items) {
		in.side, err = diff.Dump(in.items)
	} else if err == nil && in.isNew {
		err = in.dropEarlierRender(cmd)
	}
	return err
}

func (in *diffInput) renderNew(cmd *cobra.Command, namespace string) error {
	diagnostics, err := in.render(namespace, func([]generators.Item) {})
	if err != nil {
		return err
	}
	// A side may well hold only rendered objects.
	diagnostics = slices.DeleteFunc(diagnostics, func(d diag.Diagnostic) bool {
		return d.Code == diag.NothingToRender.Name || d.Code == diag.AlreadyRendered.Name
	})
	if report(cmd, diagnostics, false) != nil {
		return errors.New("it does not render")
	}
	return nil
}

// renderOld reports no warnings, which can no longer be fixed. It returns the first error if the side cannot be mended.
func (in *diffInput) renderOld(namespace string, mender *diff.Mender) (first error) {
	for {
		diagnostics, err := in.render(namespace, mender.Mend)
		if in.side != nil {
			return nil
		}
		if i := slices.IndexFunc(diagnostics, func(d diag.Diagnostic) bool { return d.Severity == diag.Error }); i >= 0 {
			err = errors.New(diagnostics[i].String())
		}
		if first = cmp.Or(first, err); !mender.Learn(diagnostics) {
			return first
		}
		in.reader = &stream.Reader{} // which counts what it has read
	}
}

// render sets the side, unless there is an error. prepare may change the nodes that each render is given.
func (in *diffInput) render(namespace string, prepare func([]generators.Item)) (_ []diag.Diagnostic, err error) {
	var result generators.Result
	var inputs diff.Inputs
	observe := func(items []generators.Item, options generators.Options) {
		prepare(items)
		inputs.Add(items, options)
	}
	switch options := (generators.Options{Namespace: namespace}); {
	case in.side != nil:
		return nil, nil
	case in.path != "" && isKustomization(in.path):
		result, err = kustomize.Build(in.path, kustomize.Options{Namespace: namespace, Programs: in.programs}, in.reader, observe)
	case diff.NeedsRender(in.items):
		observe(in.items, options)
		result = generators.Render(in.items, options)
	default:
		in.side = diff.Objects(in.items, namespace)
		return nil, nil
	}
	if err == nil && !result.Failed() {
		in.side = diff.Rendered(result.Entries, namespace, inputs)
	}
	return result.Diagnostics, err
}

func (in *diffInput) failure(err error) error {
	if in.isNew {
		return errors.New("the new side: " + err.Error())
	}
	return errors.New("the old side: " + in.rename.Replace(err.Error()))
}
