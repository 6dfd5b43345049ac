package streamcheck

import (
	"slices"

	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/redact"
	"github.com/awx-krm/awx-krm/internal/secrets"
)

const notDecryptedByArgoCD = "%s, which Argo CD would apply as it is; list the encrypted file in a KSOPS generator instead, " +
	"as awx-krm's docs/guides/keep-secrets-in-git-with-sops.md shows"

// checkCiphertext finds what SOPS has encrypted and nothing will decrypt. Other kinds may have a controller that does, as SopsSecret has.
func (s Stream) checkCiphertext() {
	for _, o := range s.Own {
		switch {
		case diag.SecretNotDecryptable.IgnoredBy(o.Annotations):
		case s.UnderArgoCD && secrets.IsSOPSValue(o.Kind):
			o.Errorf("", notDecryptedByArgoCD, "the whole object is SOPS ciphertext")
		case o.Is(object.Secret, object.ConfigMap):
			s.checkDataIsInClear(o)
		}
	}
}

func (s Stream) checkDataIsInClear(o *input.Object) {
	content, isSigned := secrets.Read(&o.Object), o.Lookup("sops") != nil
	for _, key := range content.Keys() {
		switch value := content.Data[key]; {
		case s.UnderArgoCD && (secrets.IsSOPSValue(value) || secrets.IsSOPSFile(value) && !s.ownPodReads(o)):
			o.Errorf("", notDecryptedByArgoCD, redact.Key(key)+" is SOPS ciphertext")
			return
		case secrets.IsSOPSValue(value) && !isSigned:
			o.Warnf(diag.SecretNotDecryptable, "", "%s is SOPS ciphertext that Flux cannot decrypt from here; encrypt a whole manifest, not the input of a generator", redact.Key(key))
			return
		}
	}
}

// ownPodReads says that one of the user's pods gets the object, and so may decrypt a whole file in it.
func (s Stream) ownPodReads(o *input.Object) bool {
	return slices.ContainsFunc(s.Own, func(workload *input.Object) bool {
		return maybeSameNamespace(workload.Namespace, o.Namespace) &&
			slices.ContainsFunc(workload.Uses(), func(use object.Use) bool { return use.Kind == o.Kind && use.Name == o.Name })
	})
}
