package status

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/util/duration"
)

// Text is the report for people.
func (r Report) Text() string {
	var parts []string
	for _, in := range r.Instances {
		parts = append(parts, in.text())
	}
	for _, note := range r.Notes {
		parts = append(parts, "Note: "+note+"\n")
	}
	return strings.Join(parts, "\n")
}

func (in Instance) text() string {
	var text strings.Builder
	row := func(label, value string) {
		if value != "" {
			fmt.Fprintf(&text, "  %-13s%s\n", label, value)
		}
	}
	state := in.State
	if in.lacksContent && in.Cause.isProgress() {
		state = "up, and its content is being applied"
	} else if in.lacksContent {
		state = "up, but its content is not applied"
	}
	if in.AutomationHeld {
		state += ", with its automation held"
	}
	fmt.Fprintf(&text, "AWX %s in namespace %s is %s.\n\n", in.Name, in.Namespace, state)
	if in.Cause != nil {
		row("Cause", in.Cause.Message+" ["+in.Cause.Code+"]")
		row("Remedy", in.Cause.Remedy)
		text.WriteString("\n")
	}
	if in.OldVersion != "" {
		row("Version", in.Version+", and "+in.OldVersion+" still runs")
	} else {
		row("Version", in.Version)
	}
	row("Address", cmp.Or(in.Address, "unknown"))
	row("", in.PortForward)
	for _, c := range in.Components {
		row(strings.ToUpper(c.Role[:1])+c.Role[1:], c.text())
	}
	if in.Migrations != nil {
		row("Migration", in.Migrations.String())
	}
	if in.AutomationHeld {
		row("Automation", "held: the restored schedules and execution nodes are off until the AWXRestore has hold_automation: false")
	}
	row("Content", in.Content.text())
	for _, node := range in.Nodes {
		row("Node", node.text())
		row("", node.InstallCommand)
	}
	row("Last backup", in.LastBackup.text())
	row("Admin", in.AdminUser)
	row("Password", in.PasswordCommand)
	for _, note := range in.Notes {
		row("Note", note)
	}
	return text.String()
}

func (c Component) text() string {
	if c.Name == "" {
		return c.State
	}
	return fmt.Sprintf("%s, %d/%d (%s)", c.State, c.Ready, c.Desired, c.Name)
}

func (b *Backup) text() string {
	if b == nil {
		return "none found"
	}
	return fmt.Sprintf("%s ago, at %s (%s)", spoken(b.AgeSeconds), b.Time.Format("2006-01-02 15:04 MST"), b.Name)
}

func (c *Content) text() string {
	switch {
	case c == nil:
		return ""
	case c.Result == "pending":
		return fmt.Sprintf("pending for %s (%s)", spoken(c.AgeSeconds), c.Job)
	default:
		return strings.TrimSuffix(fmt.Sprintf("%s %s ago (%s): %s", c.Result, spoken(c.AgeSeconds), c.Job, c.Message), ": ")
	}
}

func (n Node) text() string {
	state := n.State
	if !n.Current {
		state += " at the last content run"
	}
	return fmt.Sprintf("%s (%s node %s)", state, n.Type, n.Name)
}

func spoken(seconds int64) string {
	return duration.HumanDuration(time.Duration(seconds) * time.Second)
}
