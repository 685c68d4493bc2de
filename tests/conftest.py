import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from stepsolver.cli.commands import main

pytest.register_assert_rewrite("calculator", "tables")

pytest_plugins = ["browsing"]

ROOT = Path(__file__).parent.parent
SAMPLES = ROOT / "sample_data"


class Cli:
    """Runs the command line in this process, in a scratch folder that has the sample files."""

    def __call__(self, *arguments, input=None):
        return CliRunner().invoke(main, list(map(str, arguments)), input, catch_exceptions=False)

    def key(self, *arguments, input=None):
        result = self(*arguments, input=input)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    def prose(self, *arguments, input=None):
        return " ".join(self.key(*arguments, input=input).split())

    def json(self, *arguments, input=None):
        return json.loads(self.key(*arguments, "--format", "json", input=input))

    def refusal(self, *arguments, input=None, status=1):
        result = self(*arguments, input=input)
        assert (result.exit_code, result.stdout) == (status, "")
        return result.stderr


@pytest.fixture
def cli(tmp_path, monkeypatch):
    for sample in (*SAMPLES.glob("*.csv"), *SAMPLES.glob("*.toml")):
        (tmp_path / sample.name).write_bytes(sample.read_bytes())
    monkeypatch.chdir(tmp_path)
    return Cli()
