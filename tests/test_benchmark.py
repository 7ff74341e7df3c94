import json

import pytest

from tpsynth.benchmarking import inference, timing


def test_rows_hold_the_median_the_95th_percentile_and_the_rate():
    row = timing.summarise(
        "inference", "a case", [number / 1000 for number in range(101)], items=5, peak_mb=7
    )
    assert row == ("inference", "a case", 101, 50, 95, 100, 7)
    assert (
        timing.table([row]).splitlines()[1].split()
        == "inference a case 101 50.0 95.0 100.0 7".split()
    )


def test_every_signature_is_timed_through_every_interface(monkeypatch, tmp_path):
    monkeypatch.setattr(inference, "_BATCH_SIZES", (2,))
    monkeypatch.setattr(inference, "_PHOTO_SIZES", {"small photo": (8, 8)})
    cases = [row.case.split(", ") for row in inference.measure("face", tmp_path, 0)]
    assert {(case[0], case[-1]) for case in cases} == {
        (signature, interface)
        for signature in (
            "text_to_face",
            "face_to_text",
            "read_text",
            "traits_to_face",
            "blend_faces",
        )
        for interface in ("load", "SavedModel", "gRPC")
    }


def test_the_command_prints_json_and_passes_errors_on(command, data, capsys):
    command("benchmark", "--only=prepare", f"--source={data['face'].with_name('celeba')}", "--json")
    (row,) = json.loads(capsys.readouterr().out)
    assert (row["section"], row["case"]) == ("prepare", "celeba, 32 images")
    with pytest.raises(SystemExit, match="is in no known layout"):
        command("benchmark", "--only=prepare", f"--source={data['face']}")
