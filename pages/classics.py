from bvlab.server import stage
from bvlab.views.classics import PAGE

stage.show(PAGE)
