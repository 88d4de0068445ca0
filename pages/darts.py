from bvlab.ui import stage
from bvlab.views.darts import PAGE

stage.show(PAGE)
