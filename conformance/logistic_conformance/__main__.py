from logistic_conformance.cli import main

main(prog_name="logistic-conformance")
