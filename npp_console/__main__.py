"""Lets `python -m npp_console` stand in for the command."""

from npp_console.cli.main import main

if __name__ == "__main__":
    main()
