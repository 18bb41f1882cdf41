from cws.cli import main

main(prog_name="cws")
