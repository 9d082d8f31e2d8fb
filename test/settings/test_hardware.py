from types import SimpleNamespace

import psutil
import pytest

from ormot_ros.settings import hardware


@pytest.mark.parametrize(("is_integrated", "free_gib"), [(0, 2), (1, 28)])
def test_an_integrated_gpu_has_the_machines_available_memory(monkeypatch, is_integrated, free_gib):
    monkeypatch.setattr(hardware, "has_nvidia_driver", lambda: True)
    monkeypatch.setattr(hardware, "_PROBE", f"print({2 * 2**30}, {is_integrated}, 'AGX Orin')")
    monkeypatch.setattr(psutil, "virtual_memory", lambda: SimpleNamespace(available=28 * 2**30))
    assert hardware.probe_gpu() == hardware.Gpu(
        free_gib * 2**30, f"AGX Orin has {free_gib}.0 GiB free"
    )
