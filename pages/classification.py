from bvlab.server import stage
from bvlab.views.classification import PAGE

stage.show(PAGE)
