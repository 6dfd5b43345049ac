package harness

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Database is AWX's database on a PostgreSQL server in the cluster.
type Database struct {
	// Pod runs the server, in its container "postgres".
	Pod string
	ns  *Namespace
}

// Database returns the managed database of an AWX.
func (ns *Namespace) Database(awx string, major int) Database {
	return Database{Pod: fmt.Sprintf("%s-postgres-%d-0", awx, major), ns: ns}
}

// SQL runs statements as AWX's user. It returns a line for each row, with | between columns.
func (db Database) SQL(statements string) string {
	db.ns.t.Helper()
	return db.ns.must(db.TrySQL(statements))
}

// TrySQL is SQL for statements that may fail.
func (db Database) TrySQL(statements string) (string, error) {
	return db.psql("$POSTGRESQL_USER", statements)
}

// Await waits until the query gives the answer.
func (db Database) Await(query, want string) {
	db.ns.t.Helper()
	db.ns.Eventually(func() error {
		got, err := db.TrySQL(query)
		if err == nil && got != want {
			return fmt.Errorf("%s gives %q, not %q", query, got, want)
		}
		return err
	})
}

// Restart deletes the server's pod, and returns how long it took to go, and the next one's log.
func (db Database) Restart() (stopping time.Duration, log string) {
	db.ns.t.Helper()
	started := time.Now()
	db.ns.Kubectl("delete", "pod", db.Pod)
	stopping = time.Since(started)
	db.ns.RolledOut("statefulset/" + strings.TrimSuffix(db.Pod, "-0"))
	db.Await("SELECT 1", "1")
	return stopping, db.ns.Kubectl("logs", db.Pod)
}

// AdminSQL is SQL as the superuser.
func (db Database) AdminSQL(statements string) string {
	db.ns.t.Helper()
	return db.ns.must(db.psql("postgres", statements))
}

func (db Database) psql(user, statements string) (string, error) {
	command := `exec psql -qAt -v ON_ERROR_STOP=1 -d "$POSTGRESQL_DATABASE" -U "` + user + `"`
	return db.ns.TryExec(statements, db.Pod, "postgres", "sh", "-c", command)
}

// Postgres describes an external server. Every field has a default.
type Postgres struct {
	Name, User, Password, Database string
	Major                          int
}

// ExternalDatabase is a database that no rendered object manages.
type ExternalDatabase struct {
	Database
	// Values are the entries of its Secret. The host is valid in every namespace.
	Values map[string]string
}

const externalPostgres = `
apiVersion: v1
kind: Service
metadata: {name: %[1]s}
spec:
  selector: {external-postgres: %[1]s}
  ports: [{port: 5432}]
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: %[1]s}
spec:
  selector: {matchLabels: {external-postgres: %[1]s}}
  template:
    metadata: {labels: {external-postgres: %[1]s}}
    spec:
      securityContext: {runAsNonRoot: true, fsGroup: 26, fsGroupChangePolicy: OnRootMismatch, seccompProfile: {type: RuntimeDefault}}
      terminationGracePeriodSeconds: 1
      containers:
        - name: postgres
          image: quay.io/sclorg/postgresql-%[2]d-c9s:latest
          env:
            - {name: POSTGRESQL_USER, valueFrom: {secretKeyRef: {name: %[1]s-server, key: username}}}
            - {name: POSTGRESQL_PASSWORD, valueFrom: {secretKeyRef: {name: %[1]s-server, key: password}}}
            - {name: POSTGRESQL_DATABASE, valueFrom: {secretKeyRef: {name: %[1]s-server, key: database}}}
          resources: {requests: {cpu: 20m}}
          readinessProbe: {tcpSocket: {port: 5432}, periodSeconds: 2}
          securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
          volumeMounts: [{name: data, mountPath: /var/lib/pgsql/data}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 8Gi}}}
`

// ExternalPostgres starts a server, as the StatefulSet and Service of its name, and waits for it.
func (ns *Namespace) ExternalPostgres(server Postgres) ExternalDatabase {
	ns.t.Helper()
	name := cmp.Or(server.Name, "external")
	db := ExternalDatabase{
		Database: Database{Pod: name + "-0", ns: ns},
		Values: map[string]string{
			"host":     name + "." + ns.Name + ".svc",
			"port":     "5432",
			"database": cmp.Or(server.Database, "awx"),
			"username": cmp.Or(server.User, "awx"),
			"password": cmp.Or(server.Password, "external-password"),
			"type":     "unmanaged",
		},
	}
	ns.Apply(Join(db.Secret(name+"-server"), fmt.Sprintf(externalPostgres, name, cmp.Or(server.Major, 15))))
	ns.RolledOut("statefulset/" + name)
	return db
}

// Secret returns the document to name in postgres_configuration_secret.
func (db ExternalDatabase) Secret(name string) string {
	db.ns.t.Helper()
	return Secret(db.ns.t, name, db.Values)
}
