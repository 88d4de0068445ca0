from bvlab.ui import stage
from bvlab.views.double_descent import PAGE

stage.show(PAGE)
