package export

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
)

// recordedState are the settings in which AWX keeps notes for itself.
var recordedState = []string{
	"LICENSE", "INSTALL_UUID", "AUTOMATION_ANALYTICS_LAST_GATHER", "AUTOMATION_ANALYTICS_LAST_ENTRIES",
	"CLEANUP_HOST_METRICS_LAST_TS", "HOST_METRIC_SUMMARY_TASK_LAST_TS",
}

// readSettings keeps the stored settings that differ from their defaults. Saving a page of the UI stores all of that page.
func (s *snapshot) readSettings(ctx context.Context) error {
	if s.only != nil {
		return nil
	}
	stored, err := s.api.get(ctx, "settings/changed/")
	if err != nil {
		return err
	}
	options, err := s.api.ask(ctx, http.MethodOptions, "settings/all/")
	if err != nil {
		return err
	}
	readable, writable := options.at("actions", "GET"), options.at("actions", "PUT")
	for name := range readable {
		if readable.at(name).is("defined_in_file") && !slices.Contains(recordedState, name) {
			s.omissions.add("Settings that a file fixes", name)
		}
	}
	s.settings = row{}
	for name, value := range stored {
		switch {
		case slices.Contains(recordedState, name), readable.at(name).is("defined_in_file"):
		case writable != nil && (writable[name] == nil || isSameSetting(value, writable.at(name)["default"])):
		case name == "DEFAULT_EXECUTION_ENVIRONMENT":
			if environment := s.find(environments, value); environment != nil {
				s.omissions.add("Settings that hold an id, which differs in another AWX", name+": "+environment.title())
			}
		case uncarried.MatchString(fmt.Sprint(value)):
			s.omissions.add(withControlCharacter, "setting "+name)
		default:
			s.settings[name] = value
		}
	}
	if writable == nil && len(s.settings) > 0 {
		s.api.say("AWX shows the defaults of settings only to a token that may write, so the export has all settings that were ever saved")
	}
	return nil
}

func isSameSetting(a, b any) bool { return reflect.DeepEqual(a, b) || isEmpty(a) && isEmpty(b) }

func (s *snapshot) settingsEntry() *entry {
	e := &entry{snapshot: s, kind: kindOf(settings)}
	e.node = e.value(map[string]any(s.settings), nil, place{})
	return e
}
