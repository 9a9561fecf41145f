from tests.support.site import Site


def test_a_missing_cpp_runtime_is_explained(tmp_path):
    """The module fails with the words that Python has for a missing DLL."""
    error = "DLL load failed while importing neologdn: The specified module could not be found."
    (tmp_path / "neologdn.py").write_text(f"raise ImportError({error!r})")
    with Site(tmp_path, PYTHONPATH=str(tmp_path)) as site:
        assert site.spawn("pssa", "serve").wait(60) == 1
        assert "PSSA needs the Microsoft Visual C++ Redistributable." in site.log
        assert "Traceback" not in site.log
