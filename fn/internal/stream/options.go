package stream

// Option changes how an input is read.
type Option func(*Guard)

// NewGuard returns a Guard with options.
func NewGuard(options ...Option) *Guard {
	g := new(Guard)
	for _, option := range options {
		option(g)
	}
	return g
}

// WithOutputDir names the folder that the command writes, so that no link makes it input.
func WithOutputDir(dir string) Option {
	return func(g *Guard) { g.outputDir = dir }
}

// WithNotes passes report a line for each path that gives no objects. Such a note fails no run,
// since a placeholder and a file that was emptied by mistake look the same.
func WithNotes(report func(note string)) Option {
	return func(g *Guard) { g.reportNote = report }
}

func (g *Guard) note(path, message string) {
	if g.reportNote != nil {
		g.reportNote(path + ": note: " + message)
	}
}
