"""AWX's content API, as far as the scripts use it. ../../recording holds it to the answers of AWX's own code.

routes.py takes a request. schema.py and the recorded catalog.json say what there is.
"""
