"""Whether a window can open here. Qt aborts the process when it cannot, so we ask first."""

import ctypes
import os
import shutil
import sys

from npp_console.plant.errors import InputError

_INSTALLERS = ("apt-get install", "dnf install", "pacman -S")
# Each library, and its package for each installer above.
_QT_LIBRARIES = {
    "libEGL.so.1": ("libegl1", "libglvnd-egl", "libglvnd"),
    "libGL.so.1": ("libgl1", "libglvnd-glx", "libglvnd"),
    "libdbus-1.so.3": ("libdbus-1-3", "dbus-libs", "dbus"),
    "libfontconfig.so.1": ("libfontconfig1", "fontconfig", "fontconfig"),
    "libglib-2.0.so.0": ("libglib2.0-0", "glib2", "glib2"),
    "libxkbcommon.so.0": ("libxkbcommon0", "libxkbcommon", "libxkbcommon"),
}
_X11_LIBRARIES = {
    "libxkbcommon-x11.so.0": ("libxkbcommon-x11-0", "libxkbcommon-x11", "libxkbcommon-x11"),
    "libxcb-cursor.so.0": ("libxcb-cursor0", "xcb-util-cursor", "xcb-util-cursor"),
    "libxcb-icccm.so.4": ("libxcb-icccm4", "xcb-util-wm", "xcb-util-wm"),
    "libxcb-image.so.0": ("libxcb-image0", "xcb-util-image", "xcb-util-image"),
    "libxcb-keysyms.so.1": ("libxcb-keysyms1", "xcb-util-keysyms", "xcb-util-keysyms"),
    "libxcb-randr.so.0": ("libxcb-randr0", "libxcb", "libxcb"),
    "libxcb-render-util.so.0": (
        "libxcb-render-util0",
        "xcb-util-renderutil",
        "xcb-util-renderutil",
    ),
    "libxcb-shape.so.0": ("libxcb-shape0", "libxcb", "libxcb"),
    "libxcb-xfixes.so.0": ("libxcb-xfixes0", "libxcb", "libxcb"),
    "libxcb-xkb.so.1": ("libxcb-xkb1", "libxcb", "libxcb"),
}


def has_display() -> bool:
    if _qt_platform() != "xcb":
        return True
    if not os.environ.get("DISPLAY"):
        return False
    # Without libxcb we cannot ask; the check of libraries then names what to install.
    return not _loads("libxcb.so.1") or _x_server_answers()


def require_qt_libraries() -> None:
    if sys.platform != "linux":
        return
    needed = _QT_LIBRARIES | (_X11_LIBRARIES if _qt_platform() == "xcb" else {})
    if missing := [packages for library, packages in needed.items() if not _loads(library)]:
        raise InputError(
            f"The window needs system libraries that are not installed. Run:\n"
            f"    {_install_line(missing)}"
        )


def _install_line(missing: list[tuple[str, str, str]]) -> str:
    installer = next((name for name in _INSTALLERS if shutil.which(name.split()[0])), None)
    column = _INSTALLERS.index(installer) if installer else 0
    packages = dict.fromkeys(names[column] for names in missing)
    return f"sudo {_INSTALLERS[column]} {' '.join(packages)}"


def _qt_platform() -> str:
    if sys.platform != "linux":
        return sys.platform
    default = "wayland" if os.environ.get("WAYLAND_DISPLAY") else "xcb"
    return os.environ.get("QT_QPA_PLATFORM") or default


def _loads(library: str) -> bool:
    try:
        ctypes.CDLL(library)
    except OSError:
        return False
    return True


def _x_server_answers() -> bool:
    xcb = ctypes.CDLL("libxcb.so.1")
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return not failed
