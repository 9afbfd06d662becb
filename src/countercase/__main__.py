from countercase.cli.app import main

main()
