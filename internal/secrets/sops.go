package secrets

import (
	"strings"

	"github.com/awx-krm/awx-krm/internal/pattern"
)

const sopsPrefix = "ENC[AES256_GCM,"

var sopsValue = pattern.New(`^ENC\[AES256_GCM,data:[^,]*,iv:[^,]+,tag:[^,]+,type:\w+\]\s*$`)

// IsSOPSValue says whether the text is one value that SOPS has encrypted.
func IsSOPSValue(text string) bool {
	return strings.HasPrefix(text, sopsPrefix) && sopsValue.MatchString(text)
}

// HasSOPSValue also holds for a whole file that SOPS has encrypted.
func HasSOPSValue(text string) bool { return strings.Contains(text, sopsPrefix) }

// IsSOPSFile tells such a file, in any format, from a text that only quotes ciphertext.
func IsSOPSFile(text string) bool {
	return HasSOPSValue(text) && strings.Contains(text, "sops") && strings.Contains(text, "lastmodified")
}
