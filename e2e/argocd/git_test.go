//go:build e2e && doubles

package argocd

import (
	"net/http/cgi"
	"net/http/httptest"
	"path/filepath"
)

// serve makes the folder a Git repository on loopback, and points the Application at it.
func (r *repository) serve() {
	r.t.Helper()
	r.git("init", "--initial-branch", r.app.Spec.Source.TargetRevision)
	server := httptest.NewServer(&cgi.Handler{
		Path: filepath.Join(r.git("--exec-path"), "git-http-backend"),
		Env:  []string{"GIT_PROJECT_ROOT=" + filepath.Dir(r.root), "GIT_HTTP_EXPORT_ALL=1"},
	})
	r.t.Cleanup(server.Close)
	r.app.Spec.Source.RepoURL = server.URL + "/" + filepath.Base(r.root)
}

// commit commits every file, and returns the revision.
func (r *repository) commit() string {
	r.t.Helper()
	r.git("add", "--all")
	r.git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "--allow-empty", "--no-gpg-sign", "--message=change")
	return r.git("rev-parse", "HEAD")
}

func (r *repository) git(args ...string) string {
	r.t.Helper()
	return run(r.t, "", "git", append([]string{"-C", r.root}, args...)...)
}
