from bvlab.ui import stage

stage.show_lecture("lecture")
