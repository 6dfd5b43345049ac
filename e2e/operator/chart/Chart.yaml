apiVersion: v2
name: operator
description: The operator, with all that an uninstall must not take along
version: 1.0.0
