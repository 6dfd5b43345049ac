#!/bin/sh
cp /etc/passwd /var/run/awx-krm-passwd/passwd && chmod g+w /var/run/awx-krm-passwd/passwd || exit
