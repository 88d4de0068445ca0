from bvlab.ui import stage
from bvlab.views.classification import PAGE

stage.show(PAGE)
