package export

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"
)

var errNotJSON = errors.New("the answer is not that of AWX's API")

// statusError is an answer other than 200. It leaves out the body, in which a proxy may repeat the token.
type statusError struct {
	status     int
	location   *url.URL
	retryAfter time.Duration
}

func (e *statusError) Error() string {
	answer := fmt.Sprintf("the server answered %d %s", e.status, http.StatusText(e.status))
	switch {
	case e.isMigrating():
		return "AWX is migrating its database"
	case e.location != nil:
		return fmt.Sprintf("the server redirects to %s://%s%s", e.location.Scheme, e.location.Host, e.location.EscapedPath())
	case e.status == http.StatusUnauthorized:
		return answer + ": the token is wrong, has expired or is of another AWX"
	case e.status == http.StatusForbidden:
		return answer + ": the token has too few rights; use one of a superuser or a system auditor"
	case e.status == http.StatusNotFound:
		return answer + "; if somebody has just deleted that, run export again"
	default:
		return answer
	}
}

func (e *statusError) isMigrating() bool {
	return e.location != nil && strings.Contains(e.location.Path, "migrations_notran")
}

// isBusy includes 500, which AWX answers while its database restarts.
func (e *statusError) isBusy() bool {
	return e.status == http.StatusTooManyRequests || e.status >= http.StatusInternalServerError || e.isMigrating()
}

func hasStatus(err error, status int) bool {
	refusal, ok := errors.AsType[*statusError](err)
	return ok && refusal.status == status
}

// addressCause explains why the first request failed, which has no token.
func addressCause(root string, err error) error {
	refusal, _ := errors.AsType[*statusError](err)
	switch {
	case errors.Is(err, errNotJSON), hasStatus(err, http.StatusNotFound):
		return fmt.Errorf("there is no AWX at %s; check --url, which must include the path under which AWX is served", root)
	case hasStatus(err, http.StatusUnauthorized), hasStatus(err, http.StatusForbidden):
		return fmt.Errorf("something in front of AWX asks for a login of its own at %s; give --url an address that goes straight to AWX, such as a port-forward", root)
	case refusal != nil && refusal.location != nil && !refusal.isBusy():
		return fmt.Errorf("%w; if that is AWX, give --url that address", err)
	case errors.As(err, &x509.UnknownAuthorityError{}):
		return fmt.Errorf("%w; name the CA's certificate with --ca-file", err)
	case errors.As(err, new(*tls.CertificateVerificationError)):
		return fmt.Errorf("%w; check the host in --url, and the server's certificate", err)
	case errors.Is(err, http.ErrSchemeMismatch), errors.Is(err, io.EOF), hasStatus(err, http.StatusBadRequest):
		return fmt.Errorf("%w; check the host in --url, and whether it must start with http or https", err)
	case errors.As(err, new(*net.OpError)):
		return fmt.Errorf("%w; check the host and the port in --url", err)
	default:
		return err
	}
}
