package items

import (
	"maps"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/generators/internal/suggest"
)

// services has the keys of each notification_configuration with their types. One that ends in ? has a default.
var services = map[string]string{
	"awssns":     "aws_region:string? aws_access_key_id:string? aws_secret_access_key:secret? aws_session_token:secret? sns_topic_arn:string?",
	"email":      "host:string port:integer username:string password:secret use_tls:boolean use_ssl:boolean sender:string recipients:list timeout:integer?",
	"grafana":    "grafana_url:string grafana_key:secret",
	"irc":        "server:string port:integer nickname:string password:secret use_ssl:boolean targets:list",
	"mattermost": "mattermost_url:string mattermost_no_verify_ssl:boolean",
	"pagerduty":  "subdomain:string token:secret service_key:string client_name:string",
	"rocketchat": "rocketchat_url:string rocketchat_no_verify_ssl:boolean",
	"slack":      "token:secret channels:list",
	"twilio":     "account_sid:string account_token:secret from_number:string to_numbers:list",
	"webhook":    "url:string http_method:string? disable_ssl_verification:boolean? username:string? password:secret? headers:map",
}

func checkNotification(c *catalog, o *object) {
	if o.text("notification_type") == "awssns" && c.isAscender() {
		o.at("notification_type").errorf("is awssns, which Ascender lacks; choose another")
	}
	o.at("messages").checkMessages(o.values["messages"], "started", "success", "error", "workflow_approval")
	configuration, at := get[map[string]any](o.entry, "notification_configuration"), o.at("notification_configuration")
	if configuration == nil {
		return
	}
	var keys, missing []string
	for parameter := range strings.FieldsSeq(services[o.text("notification_type")]) {
		key, want, _ := strings.Cut(parameter, ":")
		want, hasDefault := strings.CutSuffix(want, "?")
		keys = append(keys, key)
		switch {
		case configuration[key] != nil:
			configuration[key] = at.key(key).checkInput(configuration[key], want, nil)
		case hasDefault:
			delete(configuration, key)
		case !at.key(key).failed():
			missing = append(missing, key)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(configuration)) {
		at.warnIfTypo(key, keys)
	}
	if method, ok := configuration["http_method"].(string); ok && !strings.EqualFold(method, "POST") && !strings.EqualFold(method, "PUT") {
		at.key("http_method").errorf("must be POST or PUT")
	}
	if missing != nil {
		at.errorf(`lacks %s, which AWX wants even where empty; add that, if need be as "", false or {}`, strings.Join(missing, ", "))
	}
}

// checkMessages checks a map that may have these keys, and the maps within it.
func (p place) checkMessages(value any, keys ...string) {
	if value == nil {
		return
	}
	messages, _ := p.checkInput(value, "map", nil).(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(messages)) {
		text, isText := messages[key].(string)
		switch at := p.key(key); {
		case !slices.Contains(keys, key):
			at.errorf("must be one of %s%s", strings.Join(keys, ", "), suggest.Hint(key, keys))
		case key == "workflow_approval":
			at.checkMessages(messages[key], "running", "approved", "denied", "timed_out")
		case key != "message" && key != "body":
			at.checkMessages(messages[key], "message", "body")
		case key == "message" && isText && strings.Contains(text, "\n"):
			at.errorf("must be one line; put the rest in body, and begin a block with >- so that it has no line break at its end")
		case messages[key] != nil:
			messages[key] = at.checkInput(messages[key], "string", nil)
		}
	}
}
