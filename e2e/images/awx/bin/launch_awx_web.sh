#!/bin/bash
set -euo pipefail

# Only Red Hat's OpenSSL knows this cipher list.
sed 's/PROFILE=SYSTEM/DEFAULT/' /etc/nginx/nginx.conf >/var/lib/nginx/nginx.conf
nginx -c /var/lib/nginx/nginx.conf -g 'daemon off;' &
echo $! >/var/run/supervisor/web.nginx
uwsgi-core --plugin python311 --die-on-term --ini /etc/tower/uwsgi.ini &
echo $! >/var/run/supervisor/web.uwsgi
daphne &
echo $! >/var/run/supervisor/web.daphne
wait -n
