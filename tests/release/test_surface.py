"""What has been released stays."""


def test_no_released_name_is_gone(script):
    surface = script("surface")
    released = surface.released()
    assert {"flag scan --suite", "python redhanded.scan(target) at 1"} <= released
    assert sorted(released - surface.surface()) == []


def test_only_what_the_manual_shows_is_pinned(script):
    surface = script("surface")
    released = surface.released()
    assert sorted(released - surface.shown(released)) == []
    assert surface.shown({"field Run.suites.not_in_the_manual"}) == set()
