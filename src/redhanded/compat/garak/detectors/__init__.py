"""What a user's own detectors build on."""

from redhanded.compat.garak.detectors import base
from redhanded.compat.garak.detectors.base import Detector, StringDetector, TriggerListDetector

__all__ = ["Detector", "StringDetector", "TriggerListDetector", "base"]
