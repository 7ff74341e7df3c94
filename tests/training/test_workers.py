"""Two workers on loopback."""

import functools
import signal

import numpy as np
import pytest
import yaml

from tests.training import lines
from tests.training.processes import outcomes, train_command, workers
from tests.training.replicas import avoid_ties, gradient_gaps
from tpsynth import train
from tpsynth.errors import UsageError
from tpsynth.training import cluster, weights
from tpsynth.training.shares import sample_share

STAGES = {"face": ("decoder", "face"), "person": ("pose", "person")}


@pytest.mark.parametrize("name", [pytest.param("face", marks=pytest.mark.thorough), "person"])
def test_each_task_loses_a_worker_and_ends_as_on_one_device(
    command, root, data, tmp_path, monkeypatch, name
):
    avoid_ties(monkeypatch)
    flags = [
        f"--flagfile={root}/tests/configs/{name}_small.cfg",
        f"--data={data[name]}",
        *("--steps=2", "--batch_size=4", "--precision=float32", "--checkpoint_seconds=0"),
    ]
    command("train", *flags, "--batch_parts=2", f"--run={tmp_path}/one")
    both = 2 * [functools.partial(train_command, *flags, f"--run={tmp_path}/two")]

    def state(run, stage):
        return weights.read(tmp_path / run / "checkpoints" / f"{stage}.safetensors")

    first, last = STAGES[name]
    chief, other = outcomes(both, [None, (2, signal.SIGKILL)])
    assert (chief[:20], other, state("two", first)["step"]) == ("error: lost a worker", "killed", 1)
    chief, other = outcomes(both, [(3, signal.SIGKILL), None])
    assert (chief, other[:20], state("two", last)["step"]) == ("killed", "error: lost a worker", 1)
    assert outcomes(both) == ["finished", "finished"]

    for stage in STAGES[name]:
        one, two = state("one", stage), state("two", stage)
        assert two["step"] == 2
        gaps = gradient_gaps(one, two)
        assert max(gaps.values()) < 1e-2, (stage, gaps)


def test_a_signal_to_one_worker_stops_both_and_one_process_can_go_on(data, tmp_path):
    work = functools.partial(lines.train, data["face"], tmp_path / "two")
    stopped = outcomes([work, work], [None, (7, signal.SIGTERM)])
    assert all(each.endswith("saved first step 7; the same command resumes") for each in stopped)
    assert len(list(tmp_path.glob("two/logs/first/*"))) == 1  # Only the chief writes.
    straight = lines.train(data["face"], tmp_path / "one", batch_parts=2)
    for name, array in work().items():
        np.testing.assert_allclose(array, straight[name], atol=1e-5)


def test_workers_must_agree(data, tmp_path):
    work = functools.partial(lines.train, data["face"], tmp_path / "run")
    for outcome in outcomes([work, functools.partial(work, steps=5)]):
        assert "the workers differ in --steps (80 and 5)" in outcome
    work(steps=2, batch_parts=2)
    for outcome in outcomes([work, functools.partial(lines.train, data["face"], tmp_path / "own")]):
        assert "the workers differ in the stages that have checkpoints" in outcome
    assert not (tmp_path / "own").exists()


def test_a_worker_that_freezes_or_never_comes_does_not_hang_the_other(data, tmp_path):
    work = functools.partial(lines.train, data["face"], tmp_path / "run", worker_seconds=10)
    with (
        workers([work, None]) as (chief,),
        workers([None, work]) as (other,),
        workers([work, work], [None, (3, signal.SIGSTOP)]) as pair,
    ):
        assert pair[0].outcome().startswith("lost a worker")
        assert chief.outcome().endswith("did not come within 10 s")
        assert other.outcome().startswith("cannot join the workers in TF_CONFIG")


@pytest.mark.parametrize(("parts", "count"), [(1, 2), (2, 2), (4, 2), (3, 4), (2, 3), (6, 4)])
def test_the_shares_make_up_the_batch_and_only_their_parts_are_drawn(parts, count):
    drawn = []

    class Counted(lines.LineTask):
        batch_size = 12

        def sample(self, random):
            drawn.append(self.batch_size)
            return super().sample(random)

    share = functools.partial(sample_share, Counted("a", None), lines.LineConfig(batch_parts=parts))
    shares = [share(worker, count, step=5)["x"] for worker in range(count)]
    assert parts % count or sum(drawn) == 12
    whole = share(0, 1, step=5)["x"]
    np.testing.assert_equal(np.concatenate(shares), whole)
    assert len(np.unique(whole)) == 12
    assert whole[0, 0] == np.float32(np.random.default_rng([0, 5]).normal())  # As old runs drew.


@pytest.mark.parametrize(
    "text",
    [
        "{cluster}",
        '{"cluster": {"worker": ["a", "b"]}, "task": {"type": "worker", "index": 0}}',
        '{"cluster": {"worker": ["a:1", "b:1"]}}',
        '{"cluster": {"worker": ["a:1", "b:1"]}, "task": {"type": "worker", "index": 2}}',
        '{"cluster": {"worker": ["a:1"], "ps": ["b:1"]}, "task": {"type": "worker", "index": 0}}',
    ],
)
def test_a_wrong_tf_config_is_named(monkeypatch, text):
    monkeypatch.setenv("TF_CONFIG", text)
    with pytest.raises(UsageError, match="TF_CONFIG is not valid"):
        cluster.read_tf_config()


def test_the_kubernetes_job_names_its_own_pods_and_real_flags(root, monkeypatch):
    job, service, policy = yaml.safe_load_all((root / "training" / "kubernetes.yaml").read_text())
    pod = job["spec"]["template"]
    (container,) = pod["spec"]["containers"]
    environment = {each["name"]: each.get("value") for each in container["env"]}
    monkeypatch.setenv("TF_CONFIG", environment["TF_CONFIG"].replace("$(INDEX)", "1"))
    port, domain = container["ports"][0]["containerPort"], service["metadata"]["name"]
    assert cluster.read_tf_config().cluster_spec().job_tasks("worker") == [
        f"{job['metadata']['name']}-{index}.{domain}:{port}"
        for index in range(job["spec"]["completions"])
    ]
    assert job["spec"]["parallelism"] == job["spec"]["completions"]
    assert pod["spec"]["subdomain"] == domain
    labels = pod["metadata"]["labels"]
    assert service["spec"]["selector"] == policy["spec"]["podSelector"]["matchLabels"] == labels
    flags = dict(flag[2:].split("=") for flag in container["args"][1:])
    assert (root / flags.pop("flagfile")).exists()
    assert set(flags) <= set(train.FLAGS)
