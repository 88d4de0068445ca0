from bvlab.server import stage
from bvlab.views.remedies import PAGE

stage.show(PAGE)
