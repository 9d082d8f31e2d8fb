"""Real pedestrians to try the tracker on: OpenCV's sample video, out of a Debian package."""

import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from ormot_ros.errors import OrmotError

_PACKAGE = "opencv-doc"
_VIDEO = "vtest.avi"


def pedestrians() -> Path:
    """Give `vtest.avi` (795 frames of 768×576 at 10 Hz), downloading it the first time."""
    cache = user_cache_path("ormot_ros")
    video = cache / _VIDEO
    if not video.is_file():
        cache.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=cache) as scratch:
            _extract(_download(Path(scratch), video)).replace(video)
    return video


def _download(folder: Path, video: Path) -> Path:
    by_hand = f"copy OpenCV's samples/data/{_VIDEO} to {video}"
    if not shutil.which("apt-get"):
        raise OrmotError(f"there is no apt-get to download the sample video with: {by_hand}")
    apt = subprocess.run(
        ["apt-get", "download", _PACKAGE], cwd=folder, capture_output=True, text=True
    )
    if apt.returncode:
        cause = apt.stderr.strip().rpartition("\n")[2]
        raise OrmotError(
            f"cannot download {_PACKAGE} ({cause}): run `apt-get update`, or {by_hand}"
        )
    return next(folder.glob("*.deb"))


def _extract(package: Path) -> Path:
    unpack = ["dpkg-deb", "--fsys-tarfile", str(package)]
    with (
        subprocess.Popen(unpack, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as dpkg,
        tarfile.open(fileobj=dpkg.stdout, mode="r|") as archive,
    ):
        for member in archive:
            if member.name.endswith(f"/{_VIDEO}") and (content := archive.extractfile(member)):
                video = package.with_name(_VIDEO)
                video.write_bytes(content.read())
                return video
    raise OrmotError(f"this release of {_PACKAGE} has no {_VIDEO}")
