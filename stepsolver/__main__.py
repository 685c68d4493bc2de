"""The entry point of the `stepsolver` command."""

import gc


def run() -> None:
    # A run makes little garbage. Searching a million cells for it, again and again and once more
    # on the way out, would be a tenth of the time.
    gc.set_threshold(200_000)
    from stepsolver.cli.commands import main

    try:
        main(prog_name="stepsolver")
    finally:
        gc.freeze()


if __name__ == "__main__":
    run()
