from bvlab.server import stage
from bvlab.views.model_space import PAGE

stage.show(PAGE)
