"""Tells whether a folder is on a network file system, as home folders on a cluster often are."""

import re
from pathlib import Path

MOUNTS = Path("/proc/self/mounts")
_NETWORK = re.compile(
    r"nfs\d?|lustre|gpfs|beegfs|ceph|cifs|smb3|afs|9p|panfs|wekafs|orangefs|pvfs2"
    r"|fuse\.(sshfs|glusterfs|ceph.*|gcsfuse|s3fs|rclone|juicefs)"
)


def is_on_network(folder: Path) -> bool:
    """Whether a folder is on a network file system. Only on Linux can that be told."""
    try:
        lines = MOUNTS.read_text("utf-8", "replace").splitlines()
    except OSError:
        return False
    place, kinds = folder.resolve(), {}
    for _, mount, kind, *_rest in (line.split() for line in lines):
        kinds[Path(re.sub(r"\\([0-7]{3})", lambda code: chr(int(code[1], 8)), mount))] = kind
    nearest = next((kinds[path] for path in (place, *place.parents) if path in kinds), "")
    return bool(_NETWORK.fullmatch(nearest))
