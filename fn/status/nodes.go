package status

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/awx-krm/awx-krm/internal/diag"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

// Node is an execution node or a hop node outside the cluster.
type Node struct {
	Name string `json:"name"`
	// Type is execution or hop.
	Type string `json:"type"`
	// State is not installed, ready, unavailable, disabled or draining.
	State string `json:"state"`
	// Current is false if the state is that at the last content run.
	Current bool `json:"current"`
	// InstallCommand downloads the install bundle and runs it. It asks for the password.
	InstallCommand string `json:"installCommand,omitempty"`

	id string
}

const notInstalled = "not installed"

// plainWord needs no quoting in a shell, and is no option.
var plainWord = pattern.New(`^\w[\w.:@+-]*$`)

// loggedNodes are those that the last run to list any has listed. scripts/awx_krm/content_nodes.py writes the lines.
func (in *inspection) loggedNodes() (nodes []Node) {
	for _, w := range in.contentRuns() {
		log, _ := w.lastLog()
		for _, line := range scriptLines(in.logs[log]) {
			v := line.values
			if line.code == diag.Node && !slices.ContainsFunc([]string{"name", "id", "type", "state"}, func(key string) bool { return !plainWord.MatchString(v[key]) }) {
				nodes = append(nodes, Node{Name: v["name"], Type: v["type"], State: strings.ReplaceAll(v["state"], "-", " "), id: v["id"]})
			}
		}
		if nodes != nil {
			break
		}
	}
	return nodes
}

// Pings are the paths at the API server that lead to the ping of each AWX with nodes. That needs no login, and lists the execution nodes.
func (s *Snapshot) Pings(name string) (paths []string) {
	for _, in := range s.inspect("", name) {
		if path := in.pingPath(); path != "" && in.loggedNodes() != nil {
			paths = append(paths, path)
		}
	}
	return paths
}

func (in *inspection) pingPath() string {
	service := in.webService()
	if service == nil {
		return ""
	}
	port := service.Spec.Ports[0]
	return fmt.Sprintf("/api/v1/namespaces/%s/services/%s:%s:%d/proxy%sapi/v2/ping/", in.Namespace, schemeOf(port), service.Name, port.Port, in.path())
}

// pinged is a node in AWX's ping.
type pinged struct {
	Node, Heartbeat string
	Capacity        int
}

// AddPing takes the answer at one of Pings. It ignores one that is not AWX's.
func (s *Snapshot) AddPing(path string, answer []byte) {
	var ping struct{ Instances []pinged }
	if json.Unmarshal(answer, &ping) == nil {
		s.pings[path] = ping.Instances
	}
}

// nodes are brought up to date by the ping, since a node is installed after the run that declares it.
func (in *inspection) nodes() (nodes []Node) {
	ping := in.pings[in.pingPath()]
	for _, node := range in.loggedNodes() {
		if len(ping) > 0 && node.Type == "execution" {
			now := first(ping, func(p pinged) bool { return p.Node == node.Name })
			if now.Node == "" {
				continue
			}
			node.State, node.Current = now.state(node.State), true
		}
		if node.State == notInstalled {
			node.InstallCommand = in.installCommand(node)
		}
		nodes = append(nodes, node)
	}
	return nodes
}

// state keeps what the ping does not show. A disabled node has no capacity.
func (p pinged) state(logged string) string {
	switch {
	case logged == "draining":
		return logged
	case p.Heartbeat == "":
		return notInstalled
	case p.Capacity > 0:
		return "ready"
	case logged == "disabled":
		return logged
	default:
		return "unavailable"
	}
}

// installCommand lets curl ask for the password, which so stays out of the shell's history.
func (in *inspection) installCommand(node Node) string {
	address, portForward := in.address()
	if portForward != "" {
		address = schemeOf(in.webService().Spec.Ports[0]) + "://localhost:8080" + in.path()
	} else if !strings.Contains(address, "://") {
		address = "https://" + address
	}
	user := in.Bootstrap.AdminUser
	if !plainWord.MatchString(user) {
		user = "admin"
	}
	url := "'" + strings.ReplaceAll(address, "'", "%27") + "api/v2/instances/" + node.id + "/install_bundle/'"
	return fmt.Sprintf(`curl -fsS -u %s %s | tar -xz && (cd %s_install_bundle && ansible-galaxy collection install -r requirements.yml && `+
		`ansible-playbook -i inventory.yml -e ansible_user="$USER" install_receptor.yml)`, user, url, node.Name)
}
