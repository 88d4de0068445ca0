from bvlab.ui import stage
from bvlab.views.remedies import PAGE

stage.show(PAGE)
