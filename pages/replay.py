from bvlab.server import stage
from bvlab.views.validation import REPLAY_PAGE

stage.show(REPLAY_PAGE)
