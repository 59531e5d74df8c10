from datetime import timedelta

from apps.episodes import tools
from apps.sandboxes.box import MIB

REQUEST_BYTES = 8 * MIB
OUTPUT_CHARACTERS = tools.LOGGED_OUTPUT - 4000  # so that the log holds all that the model saw, notes included
OPEN_CALLS = 32  # of one session
OPEN_SESSIONS = 2000  # of one person
# The client gives up on a connection that is silent for 30 seconds.
START_WAIT_SECONDS = 20
HEARTBEAT_SECONDS = 5
CLOSED_SESSION_KEPT = timedelta(hours=1)
