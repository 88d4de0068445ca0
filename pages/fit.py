from bvlab.server import stage
from bvlab.views.fit import PAGE

stage.show(PAGE)
