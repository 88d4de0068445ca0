from bvlab.cli import main

main()
