package items

import (
	"strings"

	"github.com/awx-krm/awx-krm/internal/flux"
	"github.com/awx-krm/awx-krm/internal/pattern"
)

var username = pattern.New(`^[\pL\pN_.@+-]+$`)

func checkUser(_ *catalog, o *object) {
	if !username.MatchString(o.Name) && !flux.HasVariable(o.Name) {
		o.at("username").errorf("may have only letters, digits and the signs @ . + - _; remove the others")
	}
	if email := o.text("email"); email != "" && !strings.Contains(email, "@") && !flux.HasVariable(email) {
		o.at("email").errorf("must be an address such as ann@example.org")
	}
	if !o.isSet("password") { // AWX has no empty passwords
		delete(o.values, "password")
	}
}
