package adopt

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// change is what the hand-over does to an object that exists.
type change struct {
	Object object
	Lines  []string
}

const lastApplied = "kubectl.kubernetes.io/last-applied-configuration"

// changes names fields and shows no values but images and counts, since a live object may hold a secret.
func (a *adoption) changes() []change {
	var changes []change
	for _, want := range a.rendered.where(a.live.has) {
		live := a.live.counterpart(want)
		// Replacing removes whatever is not wanted. Applying removes only what was applied before.
		removable := restorable(live).fields
		if isWorkload(want) {
			want = a.replacement(want)
		} else {
			removable = nil
			_ = json.Unmarshal([]byte(live.text("metadata", "annotations", lastApplied)), &removable) // or else nothing is
		}
		if lines := differences("", live.fields, want.fields, removable); len(lines) > 0 {
			changes = append(changes, change{want, lines})
		}
	}
	return changes
}

// differences gives a line for each map or list with entries that are added, removed or changed.
func differences(path string, live, want, removable fields) []string {
	var added, removed, changed, deeper []string
	for _, key := range slices.Sorted(maps.Keys(want)) {
		before, after := entries(live[key]), entries(want[key])
		switch {
		case live[key] == nil:
			if !isServerDefault(key, want[key]) {
				added = append(added, key)
			}
		case before != nil && after != nil:
			deeper = append(deeper, differences(path+"."+key, before, after, entries(removable[key]))...)
		case covers(live[key], want[key]):
		case key == "image" || key == "replicas":
			changed = append(changed, fmt.Sprintf("%s from %v to %v", key, live[key], want[key]))
		default:
			changed = append(changed, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(removable)) {
		switch {
		case want[key] != nil || live[key] == nil || isServerDefault(key, live[key]):
		case key == "annotations":
			deeper = append(deeper, differences(path+"."+key, entries(live[key]), nil, entries(removable[key]))...)
		default:
			removed = append(removed, key)
		}
	}
	var parts []string
	for i, keys := range [][]string{added, removed, changed} {
		if len(keys) > 0 {
			parts = append(parts, []string{"adds ", "removes ", "changes "}[i]+strings.Join(keys, ", "))
		}
	}
	if parts == nil {
		return deeper
	}
	place := cmp.Or(strings.Replace(strings.TrimPrefix(path, "."), "spec.template.spec", "pod", 1), "object")
	return append([]string{place + ": " + strings.Join(parts, "; ")}, deeper...)
}

// entries reads a map, or a list whose items have names, as a map. It is nil for anything else.
func entries(value any) fields {
	if inner, ok := value.(map[string]any); ok {
		return inner
	}
	var byName fields
	for _, item := range (fields{"": value}).list("") {
		key := cmp.Or(item.text("mountPath"), item.text("name"), item.text("metadata", "name"))
		if key == "" {
			return nil
		}
		if byName == nil {
			byName = fields{}
		}
		byName[key] = map[string]any(item)
	}
	return byName
}

// covers says whether live is want with no more than the API server's defaults added.
func covers(live, want any) bool {
	liveItems, _ := live.([]any)
	if wantItems, ok := want.([]any); ok {
		return slices.EqualFunc(liveItems, wantItems, covers)
	}
	if before, after := entries(live), entries(want); before != nil && after != nil {
		return differences("", before, after, before) == nil
	}
	return reflect.DeepEqual(live, want)
}

// serverDefaults has, as JSON, what the API server fills in. "" stands for any value.
var serverDefaults = map[string]string{
	"apiGroup":                             "",
	"apiVersion":                           "",
	"concurrencyPolicy":                    `"Allow"`,
	"defaultMode":                          "420",
	"dnsPolicy":                            `"ClusterFirst"`,
	"failedJobsHistoryLimit":               "1",
	"kind":                                 "",
	lastApplied:                            "",
	"persistentVolumeClaimRetentionPolicy": `{"whenDeleted":"Retain","whenScaled":"Retain"}`,
	"podManagementPolicy":                  `"OrderedReady"`,
	"progressDeadlineSeconds":              "600",
	"protocol":                             `"TCP"`,
	"restartPolicy":                        `"Always"`,
	"revisionHistoryLimit":                 "10",
	"schedulerName":                        `"default-scheduler"`,
	"serviceAccount":                       "",
	"status":                               "",
	"strategy":                             `{"rollingUpdate":{"maxSurge":"25%","maxUnavailable":"25%"},"type":"RollingUpdate"}`,
	"successThreshold":                     "1",
	"successfulJobsHistoryLimit":           "3",
	"suspend":                              "false",
	"targetPort":                           "5432",
	"terminationGracePeriodSeconds":        "30",
	"terminationMessagePath":               `"/dev/termination-log"`,
	"terminationMessagePolicy":             `"File"`,
	"updateStrategy":                       `{"type":"RollingUpdate"}`,
	"volumeMode":                           `"Filesystem"`,
}

func isServerDefault(key string, value any) bool {
	text := compact(value)
	known, listed := serverDefaults[key]
	return listed && (known == "" || known == text) || text == "null" || text == "{}" && key != "emptyDir"
}
