"""The entry point of the `tensorlite` command."""

import sys

from .running import run_script


def main() -> int:
    """Run the command in `sys.argv`, and return its exit status."""
    match sys.argv[1:]:
        case ["run", script, *arguments] if script[:1] != "-" and not script.endswith(".ipynb"):
            return run_script(script, arguments)  # the parser is slow to load, and drops a `--`

    from .explaining import explain_script, split_arguments
    from .options import make_parser
    from .simulating import simulate_if_asked

    parser = make_parser()
    own, passed_on = split_arguments(sys.argv[1:])
    options = parser.parse_args(own)
    if options.command != "record":
        simulate_if_asked(options)
    if options.command == "explain":
        return explain_script(options, passed_on)
    if options.command == "tour":
        from .tour import open_tour

        return open_tour()
    if options.command == "run":
        if options.script.endswith(".ipynb"):
            parser.error("run takes a script: use `check`, or `%load_ext tensorlite` in Jupyter")
        return run_script(options.script, sys.argv[sys.argv.index(options.script, 2) + 1 :])

    from .commands import carry_out

    return carry_out(options)
