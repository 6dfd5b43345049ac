#!/bin/sh
# The server's readiness probe. Nothing else runs regularly there, so it also gives AWX's user the Secret's password.

# Over TCP, because the server that sets up a new database listens on a socket only.
pg_isready --quiet --host=127.0.0.1 || exit

mounted=/etc/awx-krm/database
# It has the time of the password that was last set.
applied=/tmp/awx-krm-password

is_due() {
  # With another user, the password is not this one's.
  [ -s $mounted/password ] && [ "$(cat $mounted/username)" = "$POSTGRES_USER" ] || return
  [ -e $applied ] || return 0
  # A change takes up to 90 seconds to reach each pod of AWX. Those that have it try both passwords.
  changed=$(stat -Lc %Y $mounted/password)
  [ "$changed" != "$(cat $applied)" ] && [ $(($(date +%s) - changed)) -ge 100 ]
}

# The server may log statements and the context of errors, but not the rows of a COPY.
statements() {
  echo 'CREATE TEMPORARY TABLE secret (encoded text); COPY secret FROM STDIN;'
  base64 <$mounted/password | tr -d '\n'
  cat <<'SQL'

\.
DO $body$ BEGIN
  EXECUTE format('ALTER ROLE SESSION_USER PASSWORD %L', (SELECT convert_from(decode(encoded, 'base64'), 'UTF8') FROM secret));
EXCEPTION WHEN OTHERS OR QUERY_CANCELED THEN
  RAISE 'cannot set the password of the Secret: %', SQLERRM;
END $body$;
SQL
}

# A subshell goes on if the probe times out.
is_due && (
  changed=$(stat -Lc %Y $mounted/password)
  # Both images trust their socket, so the old password need not be known.
  statements | PGPASSWORD=$POSTGRES_PASSWORD PGCONNECT_TIMEOUT=30 PGOPTIONS='-c statement_timeout=30s' \
    psql -Xqw -v ON_ERROR_STOP=1 -U "$POSTGRES_USER" -d "$POSTGRES_DB" && echo "$changed" >$applied
)
# The server is ready in any case. If it lacks the password, the migration Job tells.
exit 0
