import pytest
from support.training import row, write_rows


@pytest.fixture(scope="session")
def task_set(tmp_path_factory, runner):
    """Four problems for training and one for validation. Tests that write to it take a copy."""
    from countercase.rl.curate import curate

    folder = tmp_path_factory.mktemp("training")
    curate(write_rows(folder / "rows.jsonl", map(row, range(1, 6))), folder / "set", runner=runner)
    return folder / "set"


@pytest.fixture
def environment(task_set, runner):
    from countercase.rl.environment import Environment, TrainingRecipe

    return lambda **settings: Environment(TrainingRecipe(data=task_set, **settings), runner)
