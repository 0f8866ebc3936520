"""The Debian packages whose headers make the corpus.

`python -m tests.corpus.packages` prints their names, for apt-get.
"""

from typing import NamedTuple


class Package(NamedTuple):
    name: str
    debian: str  # The package with the headers, then any other that it takes.
    header: str  # How the path of its main header ends.
    lib: str
    include_dir: bool = False  # Whether pkg-config gives -I for the header's folder.
    define: tuple[str, ...] = ()  # Only what the library demands of its users.


PACKAGES = (
    Package("archive", "libarchive-dev", "archive.h", "archive"),
    Package("bzip2", "libbz2-dev", "bzlib.h", "bz2"),
    Package("curl", "libcurl4-openssl-dev", "curl/curl.h", "curl"),
    Package("event", "libevent-dev", "event2/event.h", "event"),
    Package("expat", "libexpat1-dev", "expat.h", "expat"),
    Package("git2", "libgit2-dev", "git2.h", "git2"),
    Package("gmp", "libgmp-dev", "gmp.h", "gmp"),
    Package("jansson", "libjansson-dev", "jansson.h", "jansson"),
    Package("lz4", "liblz4-dev", "lz4.h", "lz4"),
    Package("lzma", "liblzma-dev", "lzma.h", "lzma"),
    Package("mpich", "libmpich-dev", "mpich/mpi.h", "mpich", include_dir=True),
    Package(
        "opencl",
        "opencl-c-headers ocl-icd-opencl-dev",
        "CL/opencl.h",
        "OpenCL",
        define=("CL_TARGET_OPENCL_VERSION=300",),
    ),
    Package(
        "pcre2",
        "libpcre2-dev",
        "pcre2.h",
        "pcre2-8",
        define=("PCRE2_CODE_UNIT_WIDTH=8",),
    ),
    Package("png", "libpng-dev", "libpng16/png.h", "png16", include_dir=True),
    Package("sdl2", "libsdl2-dev", "SDL2/SDL.h", "SDL2", include_dir=True),
    Package("sodium", "libsodium-dev", "sodium.h", "sodium"),
    Package("sqlite3", "libsqlite3-dev", "sqlite3.h", "sqlite3"),
    Package("usb", "libusb-1.0-0-dev", "libusb.h", "usb-1.0", include_dir=True),
    Package("uv", "libuv1-dev", "uv.h", "uv"),
    Package("vulkan", "libvulkan-dev", "vulkan/vulkan.h", "vulkan"),
    Package("x11", "libx11-dev", "X11/Xlib.h", "X11"),
    Package("yaml", "libyaml-dev", "yaml.h", "yaml"),
    Package("zlib", "zlib1g-dev", "zlib.h", "z"),
    Package("zstd", "libzstd-dev", "zstd.h", "zstd"),
)
EVERYDAY = ("lz4", "lzma")  # In every run of the tests. .ci/run installs them.

if __name__ == "__main__":
    print(*(each.debian for each in PACKAGES))
