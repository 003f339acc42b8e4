#!/bin/sh
# Starts NPP Console on macOS and Linux. The first time, it installs it from the folder "wheels".
here=$(cd "$(dirname "$0")" && pwd)
python="$here/env/bin/python"

install() {
    echo "Installing NPP Console. This takes a few minutes, once."
    python3.14 -m venv --clear "$here/env" &&
        "$python" -m pip install --quiet --no-index --find-links "$here/wheels" npp-console
}

# An environment that was copied from another computer may not work here, and is then made again.
# With -P, no file in the current folder can stand in for a library.
if ! "$python" -P -c "import npp_console" 2>/dev/null && ! install >&2; then
    echo "The installation failed. It needs Python 3.14, the system that made \"wheels\"," >&2
    echo "and to write in $here." >&2
    exit 1
fi
exec "$python" -P -m npp_console "$@"
