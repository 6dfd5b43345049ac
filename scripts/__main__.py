"""Runs a module of awx_krm: `python /opt/awx-krm MODULE [STAGE]`."""

import importlib
import sys

module, *arguments = sys.argv[1:]
del sys.argv[1:]  # AWX looks there for words such as "migrate"
importlib.import_module("awx_krm." + module).main(*arguments)
