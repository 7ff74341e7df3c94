from tpsynth.jobs.resuming import Resumable


def test_a_folder_with_only_the_draft_of_its_marker_is_new(tmp_path):
    (tmp_path / ".recipe.json.partial").write_text("{")
    Resumable(tmp_path, "recipe.json", {"seed": 1}).write("a.txt", b"a")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.txt", "recipe.json"]
