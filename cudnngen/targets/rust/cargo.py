"""What describes the crates to cargo, and to those who find them in a registry."""

from dataclasses import replace
from functools import partial

from cudnngen.targets.bindings import Bindings, Project
from cudnngen.targets.packages import documents, toml_string
from cudnngen.targets.rust.features import all_features
from cudnngen.targets.rust.names import crate_name, package_name
from cudnngen.templating import Templates


def with_cargo_files(project: Project, bindings: Bindings) -> Project:
    name, published = bindings.api.name, bindings.publish and bindings.publish.name
    has_checked = "checked/src/lib.rs" in project.files
    templates = Templates("rust", package=package_name, semver=semver, toml=toml_string)

    def files(folder: str, layer: str, crate: str, import_name: str) -> dict[str, str]:
        page = partial(
            templates.render,
            bindings=bindings,
            library=bindings.library,
            publish=bindings.publish,
            features=all_features(bindings),
            has_checked=has_checked,
            summary=f"{layer} bindings to {bindings.library.title}",
            crate=crate,
            import_name=import_name,
        )
        texts = {"Cargo.toml": page(f"{folder}Cargo.toml")}
        texts |= documents(bindings, partial(page, "README.md"))
        return {folder + path: text for path, text in texts.items()}

    added = files("", "Raw", package_name(bindings.distribution), crate_name(name))
    if has_checked:
        own = f"{name}-checked"
        added |= files("checked/", "Checked", published or own, own.replace("-", "_"))
    return replace(project, files={**project.files, **added})


def semver(version: str) -> str:
    """A library's version may have more or fewer than three numbers."""
    if "-" in version:  # A pre-release, which the user wrote in full.
        return version
    return ".".join([*version.split("."), "0", "0"][:3])
