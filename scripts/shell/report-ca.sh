#!/bin/sh
# The pod's status then shows when the CA ends, so that `awx-krm status` needs no Secret. A failure's message stays its own.
report_ca() {
  python3 -IS -c 'import ssl
for ca in ssl.create_default_context(cafile="/etc/receptor/tls/ca/mesh-CA.crt").get_ca_certs():
    print("notAfter=" + ca["notAfter"])' >/dev/termination-log || true
}
trap '[ $? != 0 ] || report_ca' EXIT
