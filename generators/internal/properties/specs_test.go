package properties

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/awx-krm/awx-krm/generators/awx/spec"
	"github.com/awx-krm/awx-krm/generators/backup"
	"github.com/awx-krm/awx-krm/generators/edge"
	"github.com/awx-krm/awx-krm/generators/federation"
	"github.com/awx-krm/awx-krm/generators/internal/decode"
	"github.com/awx-krm/awx-krm/generators/internal/encode"
	"github.com/awx-krm/awx-krm/generators/internal/rendertest"
	"github.com/awx-krm/awx-krm/generators/mesh"
)

type fields = map[string]any

// kind has the fewest fields that a resource needs to render beside an AWX named demo.
type kind struct {
	apiVersion, name string
	spec             reflect.Type
	least            string
}

var kinds = []kind{
	{"awx.ansible.com/v1beta1", "AWX", reflect.TypeFor[spec.Spec](), "{postgres_managed: true}"},
	{"awx.ansible.com/v1alpha1", "AWXMeshIngress", reflect.TypeFor[mesh.Spec](), "{deployment_name: demo, external_hostname: hop.example.com}"},
	{"awx.ansible.com/v1beta1", "AWXBackup", reflect.TypeFor[backup.Spec](), "{deployment_name: demo}"},
	{"awx.ansible.com/v1beta1", "AWXRestore", reflect.TypeFor[backup.RestoreSpec](), "{deployment_name: demo, backup_pvc: users, backup_dir: /backups/a}"},
	{"awx-krm.dev/v1alpha1", "EdgeIngress", reflect.TypeFor[edge.Spec](), "{floating_ip: {address: 192.0.2.10, interface: eth0, peers: [192.0.2.11, 192.0.2.12]}}"},
	{"awx-krm.dev/v1alpha1", "ClusterFederation", reflect.TypeFor[federation.Spec](), "{central_endpoint: 'central.example.com:443', token_secret: users, cluster: a, clusters: {a: {}}}"},
}

func parsed[T any](text string) (value T) {
	if err := yaml.Unmarshal([]byte(text), &value); err != nil {
		panic(err)
	}
	return value
}

// stream writes a resource of the kind with these fields added to the required ones.
func (k kind) stream(t testing.TB, given fields) string {
	all := parsed[fields](k.least)
	maps.Copy(all, given)
	text, err := yaml.Marshal(all)
	require.NoError(t, err)
	if k.name == "AWX" {
		return rendertest.AWX(string(text))
	}
	return rendertest.AWX("", rendertest.Resource(k.apiVersion, k.name, "other", string(text)))
}

// Objects that a sample names begin with "users", and need not be in the output.
var (
	samplesByFormat = map[string]string{
		"host": "a.example.com", "hostGlob": "a.example.com", "ip": "192.0.2.1", "image": "example.com/a:1", "tag": "1.2.3", "schedule": "@daily",
	}
	samplesByType = map[string]string{
		"Affinity":                   "{podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: zone, labelSelector: {matchLabels: {a: b}}}]}}",
		"EnvVar":                     "{name: A, valueFrom: {secretKeyRef: {name: users, key: a}}}",
		"HostAlias":                  "{ip: 192.0.2.1, hostnames: [a]}",
		"Node":                       "1",
		"PodSpec":                    "{nodeSelector: {a: b}, containers: [{name: worker, envFrom: [{secretRef: {name: users}}]}]}",
		"Patch":                      "{target: {}, patch: {metadata: {labels: {a: b}}}}",
		"Quantity":                   "2Gi",
		"ResourceRequirements":       "{requests: {cpu: 1m}, limits: {cpu: '6', memory: 1Gi}}",
		"Security":                   "{runAsUser: 1000, fsGroup: 1000, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}",
		"Toleration":                 "{key: a, value: b}",
		"TopologySpreadConstraint":   "{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}",
		"Volume":                     "{name: users, configMap: {name: users}}",
		"VolumeMount":                "{name: users, mountPath: /users}",
		"VolumeResourceRequirements": "{requests: {storage: 1Gi}}",
	}
)

// sample makes a value that suits a field by itself.
func sample(random *rand.Rand, t reflect.Type, tag reflect.StructTag) any {
	if text, ok := samplesByType[t.Name()]; ok {
		return parsed[any](text)
	}
	switch t.Kind() {
	case reflect.Pointer:
		return sample(random, t.Elem(), tag)
	case reflect.Slice:
		return []any{sample(random, t.Elem(), tag)}
	case reflect.Map:
		return fields{"a": sample(random, t.Elem(), "")}
	case reflect.Struct:
		return someFields(random, t)
	case reflect.Bool:
		return random.IntN(2) == 0
	case reflect.String:
		if values := decode.Enum(t, tag); values != nil {
			return values[random.IntN(len(values))]
		}
		if text, ok := samplesByFormat[tag.Get("format")]; ok {
			return text
		}
		return "users"
	default:
		least, _ := strconv.Atoi(tag.Get("min"))
		return least + random.IntN(4)
	}
}

func someFields(random *rand.Rand, t reflect.Type) fields {
	given := fields{}
	for _, field := range encode.Fields(t) {
		if field.Tag.Get("required") == "true" || random.IntN(3) == 0 {
			given[field.Key] = sample(random, field.Type, field.Tag)
		}
	}
	return given
}

var word = regexp.MustCompile(`\w+`)

// validStream draws fields, and takes away those that errors name until the rest renders.
func (k kind) validStream(t testing.TB, seed uint64) (string, rendertest.Output) {
	given := someFields(rand.New(rand.NewPCG(seed, 0)), k.spec)
	for {
		stream := k.stream(t, given)
		output, before := rendertest.Try(t, stream), len(given)
		if len(output.Errors) == 0 {
			return stream, output
		}
		for _, problem := range output.Errors {
			for _, name := range word.FindAllString(problem, -1) {
				if _, ok := given[name]; ok {
					delete(given, name)
					break
				}
			}
		}
		require.Less(t, len(given), before, "errors must name a field that causes them:\n%s\n%s", strings.Join(output.Errors, "\n"), stream)
	}
}

func forEachValidStream(t *testing.T, seeds uint64, test func(t *testing.T, stream string, output rendertest.Output)) {
	for _, k := range kinds {
		for seed := range seeds {
			t.Run(k.name+strconv.FormatUint(seed, 10), func(t *testing.T) {
				stream, output := k.validStream(t, seed)
				test(t, stream, output)
			})
		}
	}
}
