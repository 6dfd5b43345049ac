package redact

import (
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

var (
	// Ansible's users also write ansible_become_pass, client_secret and api_tokens.
	secretVariable = pattern.New(`(?i)(^|[_.-])(pass|pw|secret|(api|auth|license|secret|signing|ssh)_key|community|webhook(_url)?)$`)
	// fetched starts a value that a template fills in, or that Ansible Vault has encrypted.
	fetched = pattern.New(`^(?s:(?i:bearer |basic |token )?\{\{.*\}\}|\$ANSIBLE_VAULT;|!vault)`)
	// quoted finds a value that a template only passes on, as in {{ 'x' | password_hash }} or {{ a | default('x') }}.
	quoted = pattern.New(`(\{\{[-\s(]*|\|\s*(default|d)\(\s*|\s(or|else)\s+)\\?('[^']|"[^"\\])`)
	// A Git server takes a token in the place of the user.
	urlToken = pattern.New(`https?://[\w.~%-]{20,}@`)
)

// IsSecretVariable says whether the name of an Ansible variable marks its value as a secret.
func IsSecretVariable(name string) bool {
	return slices.ContainsFunc([]string{name, strings.TrimSuffix(name, "s")}, func(name string) bool {
		return IsSecretName(name) || secretVariable.MatchString(name)
	})
}

// InText says whether prose holds a private key, or a URL with a login.
func InText(text string) bool {
	found := strings.Contains(text, "PRIVATE KEY") && privateKey.MatchString(text) || strings.Contains(text, "@") && urlToken.MatchString(text)
	replaceURLPasswords(text, func(password string) string {
		found = found || isWrittenOut(password)
		return ""
	})
	return found
}

// InValue says whether the value of an Ansible variable is a secret, or holds one. named is IsSecretVariable of its name.
func InValue(text string, named bool) bool {
	if named && isWrittenOut(text) || InText(text) {
		return true
	}
	for _, match := range label().FindAllStringSubmatchIndex(text, -1) {
		value, _, _ := strings.Cut(text[match[1]:], "\n")
		if IsSecretVariable(text[match[2]:match[3]]) && !noValue.MatchString(value) && isWrittenOut(value) {
			return true
		}
	}
	return false
}

// isWrittenOut takes a value with whatever follows it on its line.
func isWrittenOut(value string) bool {
	if strings.HasPrefix(value, `""`) || strings.HasPrefix(value, "''") {
		return false
	}
	value = strings.TrimLeft(value, `"'\ `)
	return strings.TrimSpace(value) != "" && (!fetched.MatchString(value) || quoted.MatchString(value))
}
