"""What describes the project to Maven, and to those who find it in a repository."""

from functools import partial
from html import escape

from cudnngen.targets.bindings import Bindings
from cudnngen.targets.java.names import package_of
from cudnngen.targets.packages import documents
from cudnngen.templating import Templates

JAVACPP = "1.5.14"
# JavaCPP's names for the platforms that CUDA runs on.
PLATFORMS = ("linux-x86_64", "linux-arm64", "windows-x86_64", "windows-arm64")
# The JNI libraries, and a C++ shim.
NATIVE_FILES = ("**/${javacpp.platform}/**", "**/*.so")


def maven_files(bindings: Bindings, *, has_portable: bool) -> dict[str, str]:
    """`has_portable` is for a project with a second set of sources, in src/portable."""
    page = partial(
        Templates("java", pom_text=pom_text).render,
        bindings=bindings,
        package=package_of(bindings),
        library=bindings.library,
        version=bindings.version,
        publish=bindings.publish,
    )
    pom = page(
        "pom.xml",
        javacpp=JAVACPP,
        has_portable=has_portable,
        uses=[(package_of(used), used) for used in bindings.uses],
        platforms=PLATFORMS,
        native_files=NATIVE_FILES,
    )
    files = {"pom.xml": pom} | documents(bindings, partial(page, "README.md"))
    if "LICENSE" in files:
        files["src/main/resources/META-INF/LICENSE"] = files.pop("LICENSE")
    return files


def pom_text(text: str) -> str:
    """Maven has no escape for `${`, so the pom defines a property that holds `$`."""
    return escape(text, quote=False).replace("${", "${dollar}{")
