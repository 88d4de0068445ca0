"""This server's one scheduler, and where each kind of job runs."""

from joblib import cpu_count

from bvlab.server.processes import Pool, in_a_new_process, in_this_process
from bvlab.server.scheduler import Lane, Scheduler

#: It heeds a container's limit.
CORES = min(cpu_count(), 16)

scheduler, picture_workers = Scheduler(), Pool()
#: Slow pictures can fill every core, and as many quick ones still start at once.
PICTURES = Lane(picture_workers.run, places=2 * CORES, slow_places=CORES, max_waiting=300)
#: These three never wait for each other. Memory, not cores, bounds their places.
SMALL_TASKS = Lane(in_this_process, places=2, slow_places=2, max_waiting=8)
SMALL_TABLES = Lane(in_a_new_process, places=2, slow_places=2, max_waiting=8)
LARGE_TABLES = Lane(in_a_new_process, places=2, slow_places=2, max_waiting=8)
