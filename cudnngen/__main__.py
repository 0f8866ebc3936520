from cudnngen.cli import main

main()
