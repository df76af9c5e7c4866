from importlib import import_module

import pytest

from seenbefore.moved import MOVED


@pytest.mark.parametrize(("old", "new"), MOVED.items())
def test_an_old_import_path_gives_the_module_that_took_its_place(old, new):
    assert import_module(old) is import_module(new)
