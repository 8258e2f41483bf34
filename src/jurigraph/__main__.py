from jurigraph.cli import main

main()
