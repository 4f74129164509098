"""The process that does one background job: `python -m newsglass.jobs HOME JOB SERVER_PID`."""

import sys
from contextlib import suppress

from newsglass.jobs.logs import log_to_stderr
from newsglass.pipeline.workers import attach

if __name__ == "__main__":
    home = attach(sys.argv[1], int(sys.argv[3]))
    from newsglass.jobs.work import do_job

    log_to_stderr(home.settings)
    # The job's log has the error.
    with suppress(Exception):
        do_job(home, int(sys.argv[2]))
