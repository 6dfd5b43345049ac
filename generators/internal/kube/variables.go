package kube

import (
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/input"
	"github.com/awx-krm/awx-krm/internal/content"
	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
	"github.com/awx-krm/awx-krm/internal/redact"
	"github.com/awx-krm/awx-krm/internal/yamlnode"
)

const variablesAnnotation = "awx-krm.dev/variables"

// harmlessField matches the fields of all kinds that hold addresses, names and sizes. Any other may hold a secret.
var harmlessField = pattern.New(`^(metadata\.(namespace|labels)|spec\.(` + strings.Join([]string{
	`\w*images?(_version|_registry)?`, `\w+_secrets?`, `\w+_requirements`, `((web|task|postgres|job)_)?annotations`,
	`deployment_type|admin_user|admin_email|receptor_log_level|nginx_worker_cpu_affinity|extra_settings_files`,
	`hostname|ingress_hosts|ingress_path|route_host|api_urlpattern_prefix|external_url|no_proxy`,
	`postgres_connection|postgres_secret_keys|ca_trust_bundle`,
	`container_groups\[\d+\]\.(name|namespace|pod\.(.+\.)?(labels|image|resources|nodeSelector|tolerations|serviceAccountName))`,
	`external_hostname|external_ipaddress`,
	`backup_name|backup_dir|backup_pvc|s3\.(bucket|prefix|region|endpoint)`,
	`floating_ip\.(address|interface|peers)`,
	`central_endpoint|central_ca|central_server_name|clusters?`,
}, "|") + `))($|[.\[])`)

// harmlessSettings are those of AWX that hold addresses or a log level.
var harmlessSettings = []string{
	"TOWER_URL_BASE", "CSRF_TRUSTED_ORIGINS", "ALLOWED_HOSTS", "REMOTE_HOST_HEADERS", "PROXY_IP_ALLOWED_LIST", "SESSION_COOKIE_DOMAIN", "LOG_AGGREGATOR_LEVEL",
}

// Of PostgreSQL's parameters, only a command, a connection string and an extension's may hold a login.
var secretParameter = pattern.New(`(?i)command|conninfo|\.`)

// A reference that gives the whole value: ${A}, or that with a default.
var wholeValue = pattern.New(`^\$\{(\w+)(\}|:?[=-])`)

// variables copies the Flux variables of a pod's configuration into an annotation, so that a new value rolls the pod.
// Flux fills in the value itself and cannot hash it, so only a variable that is known to be harmless is copied.
type variables struct {
	source *input.Object
	// harmless has references as they are written, and the names of the variables whose whole value is harmless.
	harmless func() map[string]bool
	// unfollowed has the names of those that some pod reads and does not follow.
	unfollowed map[string]bool
}

func newVariables(source *input.Object) variables {
	return variables{source, sync.OnceValue(func() map[string]bool { return harmlessVariables(source) }), map[string]bool{}}
}

func (v variables) annotate(template *corev1.PodTemplateSpec, references []string) {
	if len(references) == 0 {
		return
	}
	var copied, inPod []string
	for _, text := range yamlnode.Scalars(encode.Node(&template.Spec), "") {
		inPod = append(inPod, flux.Names(text)...)
	}
	for _, reference := range references {
		doubtful := slices.DeleteFunc(flux.Names(reference), func(name string) bool { return v.harmless()[name] })
		if len(doubtful) == 0 || v.harmless()[reference] {
			copied = append(copied, reference)
			continue
		}
		for _, name := range doubtful {
			v.unfollowed[name] = v.unfollowed[name] || !slices.Contains(inPod, name)
		}
	}
	if len(copied) > 0 {
		slices.Sort(copied)
		// The final newline makes this a YAML block scalar, which stays a string whatever Flux fills in.
		template.Annotations = Merge(template.Annotations, map[string]string{variablesAnnotation: strings.Join(slices.Compact(copied), "\n") + "\n"})
	}
}

// report gives one note for each variable that a pod does not follow, on the first field that has it.
func (v variables) report() {
	if len(v.unfollowed) == 0 {
		return
	}
	for field, text := range yamlnode.Scalars(v.source.Lookup("spec"), "spec") {
		for _, name := range flux.Names(text) {
			if v.unfollowed[name] {
				v.source.Notef(diag.VariableNotFollowed, field, "has the variable %s, which may be secret, so it is kept out of the pods' metadata and a new value does not restart them; "+
					"Flux still writes it into a ConfigMap, so move a secret to a Secret, or put a harmless variable in a pod annotation too", name)
			}
			delete(v.unfollowed, name)
		}
	}
}

// harmlessVariables looks at the instances and the hop nodes too, since each one's configuration has fields of the others.
func harmlessVariables(source *input.Object) map[string]bool {
	harmless := map[string]bool{}
	for _, o := range slices.Concat([]*input.Object{source}, source.All(instance.KindAWX), source.All(instance.KindMeshIngress), contentOf(source)) {
		if o.Namespace != source.Namespace {
			continue
		}
		for _, reference := range flux.References(strings.Join(harmlessTexts(&o.Object), "\n")) {
			harmless[reference] = true
			if match := wholeValue.FindStringSubmatch(reference); match != nil {
				harmless[match[1]] = true
			}
		}
	}
	return harmless
}

// contentOf lists the AWXContents for one of them, since they share a Job.
func contentOf(source *input.Object) []*input.Object {
	return If(source.Kind == instance.KindContent, source.All(instance.KindContent)...)
}

func harmlessTexts(o *object.Object) []string {
	var texts []string
	resource, secret := o.Node, sync.OnceValue(func() redact.Values { return redact.Find(o) })
	for field, text := range yamlnode.Scalars(resource, "") {
		field = strings.TrimPrefix(field, ".")
		if flux.HasVariable(text) && (harmlessField.MatchString(field) || content.IsNameOrAddress(field) && secret()[field] == nil) {
			texts = append(texts, text)
		}
	}
	for _, entry := range yamlnode.Items(resource, "spec", "extra_settings") {
		if slices.Contains(harmlessSettings, yamlnode.Text(entry, "setting")) {
			for _, text := range yamlnode.Scalars(yamlnode.Lookup(entry, "value"), "") {
				texts = append(texts, text)
			}
		}
	}
	for _, entry := range yamlnode.Items(resource, "spec", "postgres_extra_settings") {
		if !secretParameter.MatchString(yamlnode.Text(entry, "setting")) {
			texts = append(texts, yamlnode.Text(entry, "value"))
		}
	}
	return texts
}
