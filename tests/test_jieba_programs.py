"""Programs that were written for jieba run on the layer: its own scripts, Sphinx and MkDocs."""

import json
import os
import shutil
import subprocess
import sys
import tarfile
from importlib.util import find_spec

import pytest

TEXT = "他在中国科学院学习人工智能。咱俩交换一下吧。\n我们喜欢青禾云图的水果。\n"
# The sdist lacks the files that its scripts read.
FILES = {
    "test/text.txt": TEXT.encode(),
    "test/gbk.txt": TEXT.encode("gbk"),
    "test/foobar.txt": "好人 12 n\n".encode(),
    "test/userdict.txt": "云计算 5\n李小福 2 nr\n八一双鹿 3 nz\n韩玉赏鉴 3 nz\n".encode(),
    "extra_dict/dict.txt.small": "我们 9 r\n北京 3 ns\n".encode(),
}
# Each script but the two for Paddle, and something that it prints or logs.
SCRIPTS = {
    "test": "我 / 爱 / 北京",
    "test_bug": "又 d",
    "test_change_dictpath": "我  爱  北京",
    "test_cut_for_search": "科学院 /",
    "test_cutall": "超敏C反应蛋白 /",
    "test_file": "中国科学院/ 学习",
    "test_lock": "finished",
    "test_multithread": "中国科学院",
    "test_no_hmm": "我 / 爱 / 北京",
    "test_pos": "北京 / ns",
    "test_pos_file": "中国科学院/nt",
    "test_pos_no_hmm": "北京 / ns",
    "test_tokenize": "word 北京",
    "test_tokenize_no_hmm": "word 北京",
    "test_userdict": "韩玉赏鉴 / nz",
    "test_whoosh": '<b class="match term0">交换机</b>',
    "test_whoosh_file": '<b class="match term0">交换</b>',
    "test_whoosh_file_read": '<b class="match term0">交换</b>',
}
ARGUMENTS = {"test_file": "text.txt", "test_pos_file": "text.txt", "test_whoosh_file": "gbk.txt"}


def on_the_layer(*arguments, cwd):
    done = subprocess.run(
        [sys.executable, "-m", "cwsrs.jieba", *arguments],
        cwd=cwd,
        env=os.environ | {"PYTHONUTF8": "1"},
        capture_output=True,
        encoding="utf-8",
    )
    # An exception in a thread leaves the exit status at 0.
    assert done.returncode == 0 and "Traceback" not in done.stderr, done.stderr
    return done.stdout


def needs(module):
    return pytest.mark.skipif(not find_spec(module), reason=f"needs {module}, of the test group")


@pytest.fixture(scope="module")
def sdist(tmp_path_factory):
    """A folder with the scripts of jieba's sdist, and not the package itself."""
    folder = tmp_path_factory.mktemp("sdist")
    options = ["--quiet", "--no-deps", "--no-binary=jieba", "--retries=1", f"--dest={folder}"]
    command = [sys.executable, "-m", "pip", "download", *options, "jieba==0.42.1"]
    if (done := subprocess.run(command, capture_output=True, text=True)).returncode:
        pytest.skip(f"pip could not fetch jieba's sdist: {done.stderr.strip()[-200:]}")
    with tarfile.open(next(folder.glob("*.tar.gz"))) as archive:
        members = (each for each in archive if each.isfile() and "/test/" in each.name)
        files = {f"test/{m.name.split('/')[-1]}": archive.extractfile(m).read() for m in members}
    for name, content in (files | FILES).items():
        (folder / "files" / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / "files" / name).write_bytes(content)
    return folder / "files"


def test_no_script_is_left_out(sdist):
    names = {path.stem for path in sdist.glob("test/*.py")}
    assert names - set(SCRIPTS) == {"test_paddle", "test_paddle_postag"}


@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=[needs("whoosh")] if "whoosh" in n else []) for n in SCRIPTS]
)
def test_a_script_of_jiebas_runs(sdist, tmp_path, name):
    folder = shutil.copytree(sdist, tmp_path / "copy") / "test"
    for step in ["test_whoosh_file", name] if name == "test_whoosh_file_read" else [name]:
        shown = on_the_layer(f"{step}.py", *ARGUMENTS.get(step, "").split(), cwd=folder)
    logs = [path.read_text("utf-8") for path in folder.glob("*.log")]
    assert SCRIPTS[name] in "".join([shown, *logs])


@needs("sphinx")
@pytest.mark.parametrize("options", ["{}", "{'dict': 'words.txt'}"])
def test_sphinx_indexes_chinese(tmp_path, write, options):
    write(f"language = 'zh_CN'\nhtml_search_options = {options}\n", "conf.py")
    write(f"首页\n====\n\n{TEXT}", "index.rst")
    write("喜欢青禾 3\n", "words.txt")
    on_the_layer("-m", "sphinx", "-W", ".", "built", cwd=tmp_path)
    script = (tmp_path / "built/searchindex.js").read_text("utf-8")
    terms = json.loads(script.removeprefix("Search.setIndex(").removesuffix(")"))["terms"]
    assert {"中国科学院", "科学院", "智能"} <= set(terms)
    assert ("喜欢青禾" in terms) == ("dict" in options)


@needs("material")
def test_mkdocs_material_indexes_chinese_with_both_dictionaries(tmp_path, write):
    search = {"jieba_dict": "main.txt", "jieba_dict_user": "user.txt"}
    settings = {"site_name": "站", "theme": {"name": "material"}, "plugins": [{"search": search}]}
    write(json.dumps(settings), "mkdocs.yml")
    write(f"# 首页\n\n{TEXT}", "docs/index.md")
    write("交换一下 5 v\n", "main.txt")
    write("喜欢青禾\n", "user.txt")
    on_the_layer("-m", "mkdocs", "build", cwd=tmp_path)
    index = json.loads((tmp_path / "site/search/search_index.json").read_text("utf-8"))
    words = {word for page in index["docs"] for word in page["text"].split("\u200b")}
    assert {"中国科学院", "交换一下", "喜欢青禾"} <= words
