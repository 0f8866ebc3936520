"""The headers that come with a platform, and the folders that libraries share."""

import os
from fnmatch import fnmatch
from functools import cache
from pathlib import Path, PurePath

from cudnngen.resources import shipped

STANDINS = shipped("headers") / "standins"
# What ISO C, POSIX, glibc, musl and Linux put at the top of the system's folders.
C_FOLDERS = """
    arpa asm asm-generic bits gnu linux machine net netash netatalk netax25 neteconet
    netinet netipx netiucv netpacket netrom netrose nfs protocols rpc rpcsvc scsi sys
"""
C_FILES = """
    a.out aio aliases alloca ar argp argz assert byteswap complex cpio crypt ctype
    dirent dlfcn elf endian envz err errno error execinfo fcntl features fenv float
    fmtmsg fnmatch fpu_control fstab fts ftw gconv getopt glob gnu-versions grp gshadow
    iconv ieee754 ifaddrs inttypes langinfo lastlog libgen libintl limits link locale
    malloc math mcheck memory mntent monetary mqueue netdb nl_types nss obstack paths
    poll printf proc_service pthread pty pwd re_comp regex resolv sched search
    semaphore setjmp sgtty shadow signal spawn stab stdbit stdc-predef stdint stdio
    stdio_ext stdlib string strings syscall sysexits syslog tar termio termios tgmath
    thread_db threads time ttyent uchar ucontext ulimit unistd utime utmp utmpx values
    wait wchar wctype wordexp
"""
# CUDA's runtime, which the toolkit keeps in one folder with cuBLAS and the others.
CUDA_GLOBS = """
    cuda* cuComplex.h crt cccl nv builtin_types.h channel_descriptor.h device_*
    driver_* host_* library_types.h sm_* surface_* texture_* vector_*
"""
# A folder is known by all the files of one line. A single name may be there by chance.
Marks = tuple[tuple[str, ...], ...]
SYSTEM_MARKS: Marks = (
    ("stdio.h", "stdlib.h", "ctype.h", "locale.h"),
    ("bits/types.h", "sys/types.h"),
)
CUDA_MARKS: Marks = (
    ("cuda_runtime_api.h", "vector_types.h"),
    ("crt/host_defines.h", "crt/host_config.h"),
)
PREFIX_MARKS: Marks = (
    ("../conda-meta",),
    ("../lib/pkgconfig",),
    ("../lib64/pkgconfig",),
)


@cache
def holds(folder: Path, marks: Marks) -> bool:
    return any(all(os.path.exists(folder / name) for name in line) for line in marks)


def is_system_folder(folder: Path) -> bool:
    return holds(folder, SYSTEM_MARKS) or folder == Path("/usr/local/include")


def is_shared_folder(folder: Path) -> bool:
    """Whether several libraries install their headers into it."""
    return is_system_folder(folder) or holds(folder, (*CUDA_MARKS, *PREFIX_MARKS))


def is_cuda_folder(folder: Path) -> bool:
    """Whether it is a toolkit's or a wheel's, and so holds only NVIDIA's libraries."""
    return holds(folder, CUDA_MARKS) and not is_system_folder(folder)


def is_c_header(folder: Path, name: PurePath) -> bool:
    """`name` is the file's path in `folder`, as `#include` spells it."""
    top = name.parts[0]
    is_listed = top in C_FOLDERS.split() or top.removesuffix(".h") in C_FILES.split()
    return is_listed and is_system_folder(folder)


def is_cuda_header(folder: Path, name: PurePath) -> bool:
    is_listed = any(fnmatch(name.parts[0], glob) for glob in CUDA_GLOBS.split())
    return is_listed and holds(folder, CUDA_MARKS)
