package spec

import (
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// SettingsReads is what the user's own settings read as they load, as far as the input shows it.
type SettingsReads struct {
	// Variables and Paths are those that the settings name.
	Variables, Paths []string
	// Required are the variables and paths without which they fail.
	Required []string
	// Unknown says that they may read more, because the input does not show all their code.
	Unknown bool
}

var (
	environment  = regexp.MustCompile(`\b(environ|getenv)\b`)
	variableRead = regexp.MustCompile(`\b(environ\[|environ\.get\(|getenv\()\s*["'](\w+)["']\s*[\]),]`)
	absolutePath = regexp.MustCompile(`(\bopen\(\s*["']|^|["'\s:=,])(/[\w.@+-][\w.@+/-]*)`)
	// Python and libpq read these.
	libraryVariable = regexp.MustCompile(`^(PYTHON|PG|DJANGO_|AWX_SETTINGS_)`)
)

func (a *AWX) findSettingsReads() SettingsReads {
	code, complete := a.settingsCode()
	var reads SettingsReads
	for _, match := range variableRead.FindAllStringSubmatch(code, -1) {
		reads.Variables = append(reads.Variables, match[2])
		if match[1] == "environ[" {
			reads.Required = append(reads.Required, match[2])
		}
	}
	reads.Unknown = !complete || len(environment.FindAllString(code, -1)) > len(reads.Variables)

	texts := []string{code, a.CATrustBundle}
	for _, variable := range slices.Concat(a.WebExtraEnv, a.TaskExtraEnv) {
		if libraryVariable.MatchString(variable.Name) {
			reads.Variables = append(reads.Variables, variable.Name)
		}
		if reads.Unknown || slices.Contains(reads.Variables, variable.Name) {
			texts = append(texts, variable.Value)
		}
	}
	for _, match := range absolutePath.FindAllStringSubmatch(strings.Join(texts, "\n"), -1) {
		reads.Paths = append(reads.Paths, path.Clean(match[2]))
		if strings.HasPrefix(match[1], "open") {
			reads.Required = append(reads.Required, path.Clean(match[2]))
		}
	}
	for _, mount := range slices.Concat(a.WebExtraVolumeMounts, a.TaskExtraVolumeMounts) {
		if isSettingsFile(mount) || strings.Contains(mount.MountPath, "/site-packages") {
			reads.Paths = append(reads.Paths, path.Clean(mount.MountPath))
		}
	}
	return reads
}

// settingsCode returns the user's Python that can read something, and whether that is all of it.
func (a *AWX) settingsCode() (code string, complete bool) {
	var parts []string
	for _, s := range a.ExtraSettings {
		// A path that is merely a setting's value is opened later, except for a log file or the database's certificate.
		opensPaths := strings.HasPrefix(s.Setting, "LOGGING") || strings.HasPrefix(s.Setting, "DATABASES") || s.Setting == "LOG_ROOT"
		if value := s.Expression(); opensPaths || strings.Contains(value, "(") || environment.MatchString(value) {
			parts = append(parts, value)
		}
	}
	complete = !slices.ContainsFunc(slices.Concat(a.WebExtraVolumeMounts, a.TaskExtraVolumeMounts), isSettingsFile)
	read := func(kind string, files []SettingsFile) {
		for _, file := range files {
			text := ""
			if config := a.Source.Config(kind, file.Name); config != nil {
				text, _ = config.Value(file.Key)
			}
			parts, complete = append(parts, text), complete && text != ""
		}
	}
	read("ConfigMap", a.ExtraSettingsFiles.ConfigMaps)
	read("Secret", a.ExtraSettingsFiles.Secrets)
	return strings.Join(parts, "\n"), complete
}

func isSettingsFile(mount corev1.VolumeMount) bool {
	return strings.HasPrefix(path.Clean(mount.MountPath)+"/", "/etc/tower/conf.d/")
}
