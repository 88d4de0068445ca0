from bvlab.server import stage
from bvlab.views.tradeoff import PAGE

stage.show(PAGE)
