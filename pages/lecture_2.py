from bvlab.server import stage

stage.show_lecture("lecture_2")
