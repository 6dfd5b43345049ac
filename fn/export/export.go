// Package export reads a running AWX through its API, and describes its content as a kustomization of AWXContents.
// It reads the objects, decides which to leave out, writes an entry for each by the tags of package format, sorts those into files,
// and renders them as a check.
package export

import (
	"context"
	"time"
)

// Options say which AWX to read, and how much of it.
type Options struct {
	URL, Token string
	// CA has certificates in PEM to trust beside the system's.
	CA []byte
	// Organization, if set, is the only one to export.
	Organization string
	// DeploymentName is the name of the AWX resource.
	DeploymentName string
	// Progress gets a line at a time.
	Progress func(line string)
	// Pause is the first wait for a busy server. It doubles with each try.
	Pause time.Duration
}

// Result is an export that has not been written yet.
type Result struct {
	// Files depend on AWX's content alone.
	Files map[string][]byte
	// Report lists the Secrets to create, and what was left out.
	Report string
}

// Run only ever reads.
func Run(ctx context.Context, options Options) (*Result, error) {
	api, err := connect(ctx, options)
	if err != nil {
		return nil, err
	}
	defer api.http.CloseIdleConnections()
	s := &snapshot{api: api}
	if err := s.readObjects(ctx, options.Organization); err != nil {
		return nil, err
	}
	s.chooseObjects()
	if err := s.readDetails(ctx); err != nil {
		return nil, err
	}
	f, err := s.workingFolder(options.DeploymentName)
	if err != nil {
		return nil, err
	}
	files, err := f.print()
	if err != nil {
		return nil, err
	}
	return &Result{Files: files, Report: f.report() + s.omissions.report()}, nil
}
