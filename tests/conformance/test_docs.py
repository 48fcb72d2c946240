import json
import re
from pathlib import Path

import jsonschema
import pytest

from logistic_conformance.protocol.schema import schema
from logistic_conformance.running.baseline import Baseline
from logistic_conformance.running.catalogue import all_rules, rule_ids
from logistic_conformance.running.options import Options, configured

ROOT = Path(__file__).parents[2]


def blocks(page, language):
    found = re.findall(rf"^```{language}\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S)
    assert found
    return found


def test_rule_ids_are_permanent_and_each_selects_one_rule():
    ids = rule_ids(all_rules())
    assert sorted(ids) == (ROOT / "tests/data/rule_ids.txt").read_text().split()
    assert [id for id in ids if sum(id.lower() in other.lower() for other in ids) > 1] == []


def test_protocol_example_follows_the_schema():
    for line in blocks("docs/protocol.md", "jsonl")[0].splitlines():
        jsonschema.validate(json.loads(line[2:]), schema())


def test_baseline_example_opens(tmp_path):
    (tmp_path / "b.toml").write_text(blocks("docs/gate.md", "toml")[0])
    assert Baseline.read(tmp_path / "b.toml").outdated({"logistic", "scale"}) == []


def test_configuration_example_opens_and_every_key_is_documented(tmp_path):
    (tmp_path / "pyproject.toml").write_text(blocks("docs/running.md", "toml")[0])
    assert configured({}, tmp_path).baseline == tmp_path / "conformance.toml"
    page = (ROOT / "docs/running.md").read_text()
    for name, field in Options.model_fields.items():
        assert re.search(f"`(--)?{field.alias or name}`", page)


def test_own_data_example_runs():
    names = {}
    exec(blocks("docs/running.md", "python")[-1], names)
    assert len(names["table"]) == 15


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_somewhere(page):
    for path in re.findall(r"\]\((?!https?:)([^)#\s]+)", page.read_text()):
        assert (page.parent / path).exists(), path
