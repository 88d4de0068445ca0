from bvlab.server import stage
from bvlab.views.one_point import PAGE

stage.show(PAGE)
