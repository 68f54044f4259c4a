"""An MkDocs hook that publishes the project's source, so that a reader of the site can install it."""

from pathlib import Path
from tempfile import TemporaryDirectory

from hatchling.builders.sdist import SdistBuilder
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Adds the source distribution, whose contents pyproject.toml lists."""
    with TemporaryDirectory() as scratch:
        (archive,) = SdistBuilder(str(Path(config.config_file_path).parent)).build(directory=scratch)
        files.append(File.generated(config, "leastwise.tar.gz", content=Path(archive).read_bytes()))
    return files
