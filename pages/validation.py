from bvlab.server import stage
from bvlab.views.validation import PAGE

stage.show(PAGE)
