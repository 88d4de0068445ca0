from bvlab.server import your_data

your_data.show()
