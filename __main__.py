from lexhouse.cli import main

main()
