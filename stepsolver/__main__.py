from stepsolver.cli.commands import main

main(prog_name="stepsolver")
