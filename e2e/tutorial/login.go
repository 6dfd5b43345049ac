package main

import (
	"bufio"
	"bytes"
	"fmt"
	"net"
	"net/http"
	"strings"

	"github.com/awx-krm/awx-krm/internal/manual"
)

// The stand-in for AWX has no login page, so Django is asked about the password.
const checkPassword = `exec deployment/awx-web --container awx-web --stdin -- awx-python -c '
import sys, awx, django
awx.prepare_env()
django.setup()
from django.contrib.auth.models import User
assert User.objects.get(username="admin").check_password(sys.stdin.read()), "the password is wrong"'`

// logIn runs the page's port-forward until AWX has answered through it, and tries the password.
func (r *reader) logIn(command manual.Command) error {
	forward := r.shell("exec " + command.Line)
	output, err := forward.StdoutPipe()
	if err != nil {
		return err
	}
	if err := forward.Start(); err != nil {
		return err
	}
	defer func() { _, _ = forward.Process.Kill(), forward.Wait() }() // it never ends by itself

	line, _ := bufio.NewReader(output).ReadString('\n') // the comparison fails for a part of a line
	if err := compare(command.Output, line); err != nil {
		return err
	}
	response, err := http.Get("http://" + strings.Fields(line)[2] + "/api/v2/ping/")
	if err != nil {
		return err
	}
	if err := response.Body.Close(); err != nil || response.StatusCode != http.StatusOK {
		return fmt.Errorf("AWX answers %s", response.Status)
	}

	kubectl, _, _ := strings.Cut(command.Line, "port-forward")
	check := r.shell(kubectl + checkPassword)
	check.Stdin, r.loggedIn = bytes.NewReader(r.password), true
	return check.Run()
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return fmt.Sprint(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}
