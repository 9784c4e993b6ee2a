from satl0.cli import main

main()
