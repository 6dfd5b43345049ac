package cli

import (
	"testing"
)

func TestCiphertext(t *testing.T) {
	const (
		value    = `"ENC[AES256_GCM,data:AA==,iv:AA==,tag:AA==,type:str]"`
		file     = `'{"data": ` + value + `, "sops": {"lastmodified": "2026-01-01T00:00:00Z"}}'`
		ownPod   = "spec: {containers: [{name: a, image: a}], volumes: [{name: a, secret: {secretName: s}}]}"
		accepted = "---\n{apiVersion: v1, kind: Secret, metadata: {name: s, namespace: ns, annotations: {awx-krm.dev/ignore: secret-not-decryptable}}, stringData: {a: " + value + "}}\n"
	)
	var fine outcome
	appliedAsItIs := reports(`in.yaml:\d+: error: (Secret|ConfigMap) ns/s: a is SOPS ciphertext, which Argo CD would apply as it is`)
	inSpec := reports(`in.yaml:\d+: error: AWX ns/demo: spec.replicas: is SOPS ciphertext, which nothing can decrypt`)
	for name, c := range map[string]struct {
		input             string
		elsewhere, argoCD outcome
	}{
		"a Secret that Flux decrypts": {awxWith("") + secretWith("ns/s", "a: "+value) + "sops: {mac: x}\n", fine, appliedAsItIs},
		"a ConfigMap likewise":        {awxWith("") + object("v1", "ConfigMap", "ns/s", "data: {a: "+value+"}\nsops: {mac: x}"), fine, appliedAsItIs},
		"a value with no sops":        {awxWith("") + secretWith("ns/s", "a: "+value), reports(`warning: .*\[secret-not-decryptable\]`), appliedAsItIs},
		"a whole file":                {awxWith("") + secretWith("ns/s", "a: "+file), fine, appliedAsItIs},
		"a file for the user's pod":   {awxWith("") + secretWith("ns/s", "a: "+file) + object("v1", "Pod", "ns/p", ownPod), fine, fine},
		"a text that quotes it":       {awxWith("") + secretWith("ns/s", "a: 'looks like "+value+"'"), fine, fine},
		"a value that is meant":       {awxWith("") + accepted, fine, fine},
		"a SopsSecret": {
			awxWith("") + object("isindir.github.com/v1alpha3", "SopsSecret", "ns/s", "spec: {secretTemplates: [{name: s, stringData: {a: "+value+"}}]}\nsops: {mac: x}"), fine, fine,
		},
		"an AWX's spec": {awxWith("replicas: " + value), inSpec, inSpec},
	} {
		t.Run(name, func(t *testing.T) {
			dir := folder{"kustomization.yaml": "resources: [in.yaml]", "in.yaml": c.input}.create(t)
			for application, want := range map[string]outcome{"": c.elsewhere, "awx": c.argoCD} {
				t.Setenv("ARGOCD_APP_NAME", application)

				want.check(t, "", "build", dir)
				want.check(t, "", "render", dir+"/in.yaml")
			}
		})
	}
}
