from bvlab.ui import stage
from bvlab.views.validation import PAGE

stage.show(PAGE)
