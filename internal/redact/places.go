package redact

import (
	"slices"
	"strings"
	"unicode"

	"github.com/awx-krm/awx-krm/internal/instance"
	"github.com/awx-krm/awx-krm/internal/object"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// exposure says how much is hidden at a place and below it.
type exposure int

const (
	// shown still hides what a name or a text marks as a secret.
	shown exposure = iota
	// opaque is input for another program, which may put any of it into a Secret.
	opaque
	secret
)

var (
	// A checksum would let a reader test guesses at a password.
	secretFields = []string{"stringData", "encryptedData", "binaryData", "sops", "secretGenerator", "literals", instance.ChecksumAnnotation}
	// describingFields stand beside "kind: Secret", in a Secret or in a reference to one.
	describingFields = []string{"apiVersion", "kind", "metadata", "type", "immutable", "name", "namespace", "group", "valuesKey", "targetPath", "optional"}
	// sourceFields hold the literal values of an object that a Secret is made from.
	sourceFields = []string{"data", "template", "templates", "secretTemplates", "transformation"}
	// opaqueFields hold the values of a Helm chart, under Flux, Argo CD, k3s and kustomize, and Flux's variables.
	opaqueFields = []string{"values", "valuesObject", "valuesContent", "valuesInline", "set", "substitute"}
	// plainFields say what an opaque place or a source refers to. They are what most changes there are about.
	plainFields = []string{"apiVersion", "kind", "name", "namespace", "image", "repository", "tag", "version", "cpu", "memory", "storage", "engineVersion", "type"}
	// labelFields name the field "value" beside them: in a variable, a setting or a patch.
	labelFields = []string{"name", "setting", "key", "path"}
	// onlyReferences matches a template that fetches all of its value, such as {{ .password | quote }}.
	onlyReferences = pattern.New("^(\\{\\{[^{}\"'`]*\\}\\}\\s*)+$")
)

// place is a position in an object.
type place struct {
	path []string
	// kind is that of the innermost object, which may stand in another.
	kind string
	// isSource says that the object's kind or group has to do with Secrets, though it is none.
	isSource bool
	exposure exposure
	// named says that the scalar here goes by a secret's name.
	named bool
}

// enter goes to a key of the map at this place.
func (p place) enter(parent object.Fields, key string) place {
	next := place{path: append(slices.Clip(p.path), key), kind: p.kind, isSource: p.isSource, exposure: p.exposure}
	if kind := kindOf(parent); kind != "" {
		next.kind = kind
		next.isSource = kind != object.Secret && strings.Contains(strings.ToLower(kind+parent.Text("apiVersion")), "secret")
	}
	next.exposure = max(next.exposure, next.exposureOf(parent, key))
	if key == "value" {
		next.named = p.named || slices.ContainsFunc(labelFields, func(label string) bool { return IsSecretName(parent.Text(label)) })
	} else {
		next.named = IsSecretName(key) && parent["remoteRef"] == nil // where secretKey is a key's name
	}
	return next
}

// kindOf takes a Secret for one also where its kind is misspelt.
func kindOf(o object.Fields) string {
	kind := o.Text("kind")
	if strings.EqualFold(kind, object.Secret) || strings.EqualFold(kind, "Secrets") {
		return object.Secret
	}
	return kind
}

// exposureOf is asked of the place that the key leads to.
func (p place) exposureOf(parent object.Fields, key string) exposure {
	switch {
	// Whatever is not known to describe a Secret is hidden, so a misspelt field is too. Tools copy all of it into annotations.
	case kindOf(parent) == object.Secret && !slices.Contains(describingFields, key),
		p.kind == object.Secret && key == "annotations",
		slices.Contains(secretFields, key),
		p.kind == "Route" && key == "key" && slices.Contains(p.path, "tls"),
		p.isSource && slices.Contains(sourceFields, key) && fields(parent[key]) != nil && key != "template",
		key == "patch" && strings.Contains(parent.Text("target", "kind"), object.Secret):
		return secret
	case isListOfReferences(parent.List(key)):
		return shown
	case p.isSource && slices.Contains(sourceFields, key),
		slices.Contains(opaqueFields, key) && parent["operator"] == nil, // which would make it a selector
		key == "parameters" && (p.kind == "Template" || slices.Contains(p.path, "helm")),
		key == "data" && p.kind != object.ConfigMap && strings.Contains(strings.ToLower(strings.Join(p.path, ".")), "secret"):
		return opaque
	default:
		return shown
	}
}

// isListOfReferences knows the data of an ExternalSecret, which says where to fetch each key.
func isListOfReferences(items []object.Fields) bool {
	return len(items) > 0 && !slices.ContainsFunc(items, func(item object.Fields) bool { return item["remoteRef"] == nil })
}

// item goes to a position of the list at this place. An argument that follows a flag goes by the flag's name.
func (p place) item(list []any, i int) place {
	if i > 0 {
		flag, _ := list[i-1].(string)
		p.named = p.named || strings.HasPrefix(flag, "-") && IsSecretName(flag)
	}
	return p
}

// hidesKey knows a value that a slip has turned into a key, as in {hunter2}, or in an env file's line with no =.
func (p place) hidesKey(key string, value any) bool {
	return p.exposure == secret && (value == nil || strings.ContainsAny(key, ":= "))
}

// hides says whether a scalar at this place is a secret as a whole.
func (p place) hides(value any) bool {
	text, isText := value.(string)
	_, isSwitch := value.(bool)
	switch {
	case p.exposure == shown && !p.named:
		return false
	case p.kind != object.Secret && onlyReferences.MatchString(text):
		return false
	case p.exposure == secret:
		return true
	case p.named:
		return !isSwitch
	default:
		return isText && !slices.Contains(plainFields, p.path[len(p.path)-1])
	}
}

var secretEndings = []string{
	"password", "passwd", "pwd", "bindpw", "passphrase", "token", "authorization", "clientsecret",
	"secretkey", "accesskey", "apikey", "privatekey", "encryptionkey", "keydata",
}

// IsSecretName goes by a name's ending. One that ends in _secret names a Secret, as the fields of an AWX do.
func IsSecretName(name string) bool {
	plain := strings.Map(func(r rune) rune {
		if r == '_' || r == '-' || r == '.' {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
	return strings.HasSuffix(plain, "secret") && !strings.HasSuffix(name, "_secret") || strings.HasSuffix(name, "_PASS") || strings.HasSuffix(name, "_KEY") ||
		slices.ContainsFunc(secretEndings, func(ending string) bool { return strings.HasSuffix(plain, ending) })
}
