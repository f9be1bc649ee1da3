"""What has been released stays."""


def test_no_released_name_is_gone(script):
    surface = script("surface")
    released = surface.released()
    assert {"flag scan --suite", "python redhanded.scan(target) at 1"} <= released
    assert sorted(released - surface.surface()) == []
