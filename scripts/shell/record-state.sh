#!/bin/bash
# Keeps the file "master" while this node is the master. Its content changes whenever the hook must run at once.
# The FIFO gives events in order, which notify scripts do not.
umask 022 # the hook is another user
term=0
while read -r _ _ event _; do
  case $event in
    # The second is a split network healing: the other master may have taken the cloud's address.
    MASTER | MASTER_RX_LOWER_PRI) echo $((++term)) >/run/edge/master ;;
    BACKUP | FAULT | STOP | DELETED) rm -f /run/edge/master ;;
  esac
done <"$1"
