from bvlab.server import stage
from bvlab.views.darts import PAGE

stage.show(PAGE)
