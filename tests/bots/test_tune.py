import json

from games.bots import tune
from games.bots.features import Features, Situation
from games.bots.strong import tuned_weights


def test_the_shipped_weights_fit_the_features():
    assert set(tuned_weights()) == set(tune.GAMES)
    for table in tuned_weights().values():
        assert tuple(table) == Features._fields
        assert {len(row) for row in table.values()} == {len(Situation._fields)}


def test_tuning_repeats_and_replaces_only_its_own_table(tmp_path, monkeypatch):
    monkeypatch.setattr(tune, "BATCH", 5)
    path = tmp_path / "weights.json"
    path.write_text('{"crowd": {"draw": [1.0]}}')
    tune.main(["duel", "--games", "20", "--out", str(path)])
    tables = json.loads(path.read_text())
    assert tables == {"crowd": {"draw": [1.0]}, "duel": tune.tune("duel", 20, "tune")}
    assert any(tables["duel"]["wild"])
