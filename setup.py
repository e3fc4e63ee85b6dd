"""Takes three.js from its npm package into the build, so that the studio needs no network."""

import shutil
import subprocess
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from setuptools import setup
from setuptools.command.build_py import build_py

PACKAGE = "three@0.188.0"
PLACE = Path("modiffae/viewer/studio/static/three")
FILES = (
    "LICENSE",
    "build/three.core.js",
    "build/three.module.js",
    "examples/jsm/libs/draco/gltf/draco_decoder.wasm",
    "examples/jsm/libs/draco/gltf/draco_wasm_wrapper.js",
    "examples/jsm/loaders/DRACOLoader.js",
    "examples/jsm/loaders/GLTFLoader.js",
    "examples/jsm/utils/BufferGeometryUtils.js",
    "examples/jsm/utils/SkeletonUtils.js",
)


class BuildWithThree(build_py):
    def run(self) -> None:
        super().run()
        try:
            fetch(Path("src" if self.editable_mode else self.build_lib, PLACE))
        except (OSError, subprocess.SubprocessError) as error:
            self.warn(f"npm did not give {PACKAGE}, so the studio will show no skins: {error}")


def fetch(target: Path) -> None:
    with TemporaryDirectory() as folder:
        command = [shutil.which("npm") or "npm", "pack", "--silent", "--prefer-offline", PACKAGE]
        subprocess.run(command, cwd=folder, check=True, timeout=120)
        with tarfile.open(next(Path(folder).glob("*.tgz"))) as archive:
            for member in archive:
                if (name := member.name.removeprefix("package/")) in FILES:
                    (target / name).parent.mkdir(parents=True, exist_ok=True)
                    (target / name).write_bytes(archive.extractfile(member).read())


setup(cmdclass={"build_py": BuildWithThree})
