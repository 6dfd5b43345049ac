#!/bin/sh
projects=/var/lib/awx/projects
chgrp 1000 $projects && chmod g+rwx,o+rx $projects || echo "Left $projects as it is; AWX must be able to write there."
