"""The parts of a job that other workers can do. Each piece is a named Celery task that takes ids.

A job's own worker goes through its pieces in order. Any free bulk workers do pieces that lie further on,
and leave the results in the cache. The job's worker uses each result that it finds, and works out the rest
itself. So nobody waits, and a lost message or a killed worker costs only the help that it would have given.
"""
