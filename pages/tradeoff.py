from bvlab.ui import stage
from bvlab.views.tradeoff import PAGE

stage.show(PAGE)
