from bvlab.ui import stage
from bvlab.views.one_point import PAGE

stage.show(PAGE)
