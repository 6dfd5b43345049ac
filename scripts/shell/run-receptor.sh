#!/bin/sh
config=/etc/receptor/receptor.conf
# AWX rewrites this file as the mesh changes, so a restart must keep it.
[ -e $config ] || sed "s/HOSTNAME/$(uname -n)/" /etc/receptor/receptor-default.conf >$config
exec receptor --config $config
