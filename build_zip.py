"""Writes the extension's zip into dist/. Needs only the standard library."""

import tomllib
import zipfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent
SHIPPED = {".py", ".json", ".jpg", ".txt"}


def build(folder: Path = ROOT / "dist") -> Path:
    manifest = tomllib.loads((ROOT / "blender_manifest.toml").read_text(encoding="utf-8"))
    package = ROOT / manifest["id"]
    folder.mkdir(parents=True, exist_ok=True)
    for older in folder.glob(f"{manifest['id']}-*.zip"):
        older.unlink()
    path = folder / f"{manifest['id']}-{manifest['version']}.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        # Blender wants the manifest beside __init__.py, so the package is flattened into the root.
        for name in "blender_manifest.toml", "LICENSE":
            archive.write(ROOT / name, name)
        for file in sorted(package.rglob("*")):
            if file.suffix in SHIPPED:
                archive.write(file, file.relative_to(package))
    return path


if __name__ == "__main__":
    print(build())
