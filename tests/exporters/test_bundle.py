import subprocess
import sys

from exporters.bundle import write_bundle
from tests.exporters.releases import files_of


def test_it_follows_imports_and_leaves_out_the_rest(tmp_path):
    wanted = {
        "baselines/__init__.py": "",
        "baselines/requirements.txt": "numpy\n",
        "baselines/report/page.html": "",
        "baselines/report/page.py": "import torch\ndef lazily():\n    from pipeline.text import split",
        "pipeline/__init__.py": "",
        "pipeline/text/__init__.py": "",
        "pipeline/text/split.py": "from ..refusal import Refusal\nimport pipeline.text.words",
        "pipeline/text/words.py": "from pipeline.text.split import split",
        "pipeline/refusal.py": "",
    }
    unwanted = ["baselines/__pycache__/x.pyc", "baselines/.DS_Store", "pipeline/text/other.py"]
    home = tmp_path / ".venv"
    for name, text in (wanted | dict.fromkeys(unwanted, "")).items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_text(text)
    write_bundle(tmp_path / "out", home)
    expected = wanted | {"requirements.txt": "numpy\n"}
    assert files_of(tmp_path / "out") == {name: text.encode() for name, text in expected.items()}


def test_the_real_bundle_scores_from_its_own_folder(tmp_path):
    write_bundle(tmp_path)
    (tmp_path / "references.json").write_text('{"annotations": [{"image_id": 1, "caption": "a b"}]}')
    (tmp_path / "results.json").write_text('[{"image_id": 1, "caption": "a b"}]')
    command = [sys.executable, "-E", "-m", "baselines", "score", "references.json", "results.json", "--json"]
    assert '"rouge_l": 1.0' in subprocess.check_output(command, cwd=tmp_path, text=True)
    assert (tmp_path / "pipeline" / "text" / "morphology.py").exists()
    assert not (tmp_path / "pipeline" / "splits.py").exists()
