from bvlab.ui import your_data

your_data.show()
