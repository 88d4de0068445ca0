from bvlab.ui import stage
from bvlab.views.classics import PAGE

stage.show(PAGE)
