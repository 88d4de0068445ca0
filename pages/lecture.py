from bvlab.lecture import PAGE
from bvlab.ui import stage

stage.show(PAGE)
