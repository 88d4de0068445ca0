from bvlab.server import stage
from bvlab.views.double_descent import PAGE

stage.show(PAGE)
