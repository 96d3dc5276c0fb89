from recs_cli.core import defaults as module
from recs_cli.core.defaults import defaults
from recs_cli.core.paths import cache_folder


def test_the_kept_copy_is_never_stale_or_damaged(tmp_path, monkeypatch):
    source, copy = tmp_path / "films.yaml", cache_folder() / "films" / "defaults.json"
    monkeypatch.setattr(module, "bundled", lambda *_: source)
    source.write_text("k: 10")
    assert defaults("films") == defaults("films") == {"k": "10"}
    source.write_text("k: 20")
    assert defaults("films") == {"k": "20"}
    whole = copy.read_bytes()
    for damaged in (whole.replace(b'"20"', b'"30"'), whole[:-3], b""):
        copy.write_bytes(damaged)
        assert defaults("films") == {"k": "20"}
