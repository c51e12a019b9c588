import json
import random
import re
import string
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from paddlelogview.base.language import say, set_language
from paddlelogview.base.phrases import Phrase
from paddlelogview.base.verdict import Evidence, Verdict
from paddlelogview.redaction.redactor import MASK, Redactor, redact_verdict
from paddlelogview.redaction.shapes import secret_shapes
from support import corpus_cases, needs_shared

SECRET = "q7Zr-4kLp9-wX2mT8vB"
SHAPES = [
    "HF_TOKEN=§",
    "export AWS_SECRET_ACCESS_KEY='§' && python train.py",
    "environ({'HOME': '/root', 'WANDB_API_KEY': '§', 'LANG': 'C'})",
    '    "DB_PASSWORD": "§",',
    r'{"log":"{\"api_key\": \"§\", \"lr\": 1}\n"}',
    "[('LANG', 'C'), ('GITHUB_TOKEN', '§')]",
    "cmd ['python', 'train.py', '--hub-token', '§', '--lr', '1']",
    "cmd ['python', '--api_key=§', 'train.py']",
    "python train.py --password § --lr 1",
    "Namespace(lr=0.1, hub_token='§', seed=1)",
    "a=1,accessToken=§,b=2",
    "[2025-03-14 09:00:00,000] [    INFO] - hub_token                     : §",
    "  wandb_api_key ................................... §",
    "|  PADDLE_JOB_SECRET         §   |",
    "{'name': 'BOS_SK', 'value': '§'}",
    "os.environ['MYSQL_PWD'] = '§'",
    "hadoop fs -Dhadoop.job.ugi=§ -ls /",
    "postgresql://trainer:§@db.example.invalid/metrics",
    "redis://:§@cache:6379/0",
    "git clone https://§@git.example.invalid/x.git",
    "GET https://x.example.invalid/a?X-Amz-Signature=§&part=2",
    "Authorization: Bearer §",
    "headers={'Authorization': 'Basic §'}",
    "Cookie: §",
    "| api_key   | §   |",
    "│ api_key │ §│",
    "hub_token          §",
    "<name>fs.s3a.secret.key</name><value>§</value>",
    "  <name>fs.bos.secret.access.key</name>\n  <value>§</value>",
    "<password>§</password>",
    "- name: DB_PASSWORD\n  value: §",
    "[0] INFO - name: DB_PASSWORD\n[0] INFO   value: '§'",
    "İ 配置 token: §",
]
ORDINARY = [
    "max_tokens: 512",
    "tokenizer: bert",
    "TOKENIZERS_PARALLELISM=false",
    "tokenizer_name_or_path='ernie-3.0-base-zh-v2'",
    "{'eos_token': '</s>', 'pad_token': '[PAD]', 'bos_token_id': 1, 'unk_token': 'unknown'}",
    "tokens_per_second: 123456789.5, time_per_token: 0.02",
    "hub_token=None, use_auth_token=True, password=''",
    "HF_TOKEN= python train.py",
    "PWD=/home/user/project OLDPWD=/tmp",
    "--token_file /etc/job/token --password --verbose",
    "SyntaxError: unexpected token: newline",
    "KeyError: 'label'",
    "    OP_ROLE_KEY: OpRole.Forward,",
    "keep_keys : ['image', 'label'], key: accuracy, sort_key=length",
    "FLAGS_enable_fuse_pass=1 pass: 3 ir_pass=conv_bn_fuse_pass",
    "    login(token=args.token, password=password, api_key=os.environ['KEY'])",
    "    authkey=process.current_process().authkey)",
    "paddle::framework::ir::Pass::Apply(Graph*) const",
    "http://node1:8080/a@b and tcp://127.0.0.1:6170 and ssh://git@github.com/a/b",
    "Signal: Segmentation fault (11)",
    "task: classification, mask: causal",
    "| token | count |",
    '    post(url, headers={"authorization": api_key})',
    "- name: HF_TOKEN\n  valueFrom:",
    "login ok, commit " + "9f3c1ab2" * 5,
    "token cache sha256:" + "9f3c1ab2" * 8,
    "checkpoint 1b4e28ba-2fa1-11d2-883f-0016d3cca427 on GPU-5e3c1ab2-2fa1-11d2-883f-0016d3cca427",
    "missing key in _ZN3c104cuda9SetDeviceEiRKNS_6TensorEPvS2_ at 0x00007f3a5c1e2740",
    "key /data/Qwen2.5-7B-Instruct-GPTQ-Int4/model-00001-of-00004.safetensors",
    "token ResNet50_vd_ssld_v2_pretrained PPLCNetV3_x0_75_ocr_det ProcessGroupNCCL4bit8BitGEMM",
]


def redact_text(text):
    return Redactor().redact_all(text)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_secret_and_nothing_else_is_masked(shape):
    assert redact_text(shape.replace("§", SECRET)) == shape.replace("§", MASK)


def made_up(length, generator):
    return "".join(generator.choices(string.ascii_letters + string.digits, k=length - 1)) + "7"


@pytest.mark.parametrize("shape", secret_shapes(), ids=lambda shape: shape.name)
def test_a_shape_masks_and_keeps_its_examples(shape):
    generator = random.Random(1)
    assert shape.masks and shape.keeps
    for example in shape.masks:
        text = re.sub(r"\{(\d+)\}", lambda found: made_up(int(found[1]), generator), example)
        text = text.replace("«»", f"«{SECRET}»")
        plain = re.sub("[«»]", "", text)
        assert re.search(shape.pattern, plain, re.ASCII)
        assert redact_text(plain) == re.sub("(?s)«.*?»", MASK, text)
    assert [redact_text(text) for text in shape.keeps] == shape.keeps


def test_a_random_token_is_masked_with_no_name_or_known_form():
    generator = random.Random(1)
    tokens = [made_up(length, generator) for length in (32, 40, 64) for _ in range(100)]
    assert sum(token in redact_text(f"refused {token}") for token in tokens) < len(tokens) * 0.05


def test_a_value_is_masked_though_its_name_is_on_the_line_above():
    lines = ("- name: A_PASSWORD", "  value: swordfish", "- name: A_PASSWORD", "  value: hunter22")
    assert Redactor().redact_all(lines)[1::2] == (f"  value: {MASK}",) * 2


@pytest.mark.parametrize("text", ORDINARY)
def test_ordinary_values_stay(text):
    assert redact_text(text) == text


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("PASSWORD=two words, 'quoted'", "PASSWORD=§"),
        ("password: 1234", "password: §"),
        ("db(password=hunter2)", "db(password=§)"),
        ("mysql://root:p@ss/w0rd@db/x", "mysql://root:§@db/x"),
        ("git+https://me:pw@git.example/a@main", "git+https://me:§@git.example/a@main"),
        ("mysql://root:pa/ss@db/x", "mysql://root:§@db/x"),
        ("cannot reach mysql://root:hunt…", "cannot reach mysql://root:§…"),
        ("the key for this project is " + "9f3c1ab2" * 5, "the key for this project is §"),
    ],
)
def test_awkward_secrets(text, masked):
    assert redact_text(text) == masked.replace("§", MASK)


def test_a_known_value_is_masked_wherever_it_appears_even_encoded_or_clipped():
    redactor = Redactor()
    redactor.learn([f"HF_TOKEN={SECRET}", "DB_PASSWORD=swordfish", "URL=db://u:p%40ssw0rd@host/"])
    text = f"refused /cache/{SECRET}x, {SECRET[:9]}… swordfish, swordfishes, p@ssw0rd {SECRET[:7]}"
    assert redactor.redact(text) == f"refused /cache/{MASK}x, {MASK}… {MASK}, swordfishes, {MASK} {MASK}"


def test_a_phrase_is_masked_and_can_still_be_translated():
    named = Phrase("{name} and {count} more", name=Phrase("Message: {text}", text=SECRET), count=2)
    split = Phrase("{file}:{line}: {problem}", file="a", line="password", problem="hunter2")
    evidence = (Evidence(text=f"--token {SECRET}"), Evidence(text=split))
    redactor = Redactor()
    masked = redactor.redact_all(
        Verdict(outcome="failed", headline=named, confidence="low", evidence=evidence)
    )
    assert SECRET not in json.dumps(masked.to_json())
    assert sum(redactor.masked.values()) == 3
    set_language("zh")
    assert say(masked.headline) == f"消息：{MASK}（另有 2 项）"
    assert "hunter2" not in say(masked.evidence[1].text)


def test_our_own_words_stay_even_if_they_are_somebodys_password():
    verdict = Verdict(outcome="failed", headline="password=failed password=finished", confidence="low")
    masked = redact_verdict(replace(verdict, progress=replace(verdict.progress, state="finished")))
    assert (masked.outcome, masked.progress.state) == ("failed", "finished")


@given(
    st.text(st.characters(min_codepoint=33, max_codepoint=126), max_size=30),
    st.sampled_from([repr, json.dumps]),
)
def test_any_password_in_an_environment_dump_is_masked_whole(tail, dump):
    assert redact_text(dump({"DB_PASSWORD": f"Zq9{tail}", "A": "b"})).count("Zq9") == 0
    assert redact_text(json.dumps({"DB_PASSWORD": f"Zq9{tail}"})) == json.dumps({"DB_PASSWORD": MASK})


@given(
    st.lists(st.sampled_from([*SHAPES, *ORDINARY, "'", '"', "\\", "\n", "=", "\ud800", "://"]), max_size=5)
)
def test_any_text_is_taken(parts):
    assert isinstance(Redactor(identities=True).redact_all("".join(parts)), str)


def test_users_hosts_and_addresses_get_the_same_stand_in_everywhere():
    text = (
        "/home/alice/train.py USER=alice alice_job malice /home/bob\n"
        "gpu-a7:311:312 [0] NCCL INFO to 10.1.2.3<80> and 10.1.2.4, then 10.1.2.3 and fe80::1c2d:3\n"
        "MASTER_ADDR=gpu-b2.corp.example; lost GPU-B2 and gpu-a7; mail carol@corp.example\n"
        f"db://dave:{SECRET}@db9.corp.example/x SLURM_NODELIST=cn[01-04]\n"
    )
    kept = "127.0.0.1 cuDNN Version: 8.9.2.26 09:00:01 phi::add https://github.com/a /root [rank3]: a.cc:33"
    assert Redactor(identities=True).redact_all(text + kept) == (
        "/home/[user-1]/train.py USER=[user-1] [user-1]_job malice /home/[user-2]\n"
        "[host-1]:311:312 [0] NCCL INFO to [address-1]<80> and [address-2], "
        "then [address-1] and [address-3]\n"
        "MASTER_ADDR=[host-2]; lost [host-2] and [host-1]; mail [address-4]\n"
        f"db://[user-3]:{MASK}@[host-3]/x SLURM_NODELIST=[host-4]\n{kept}"
    )


@needs_shared
def test_any_line_of_the_corpus_that_holds_a_secret_could_be_quoted_alone():
    checked = 0
    for case in corpus_cases():
        secrets = json.loads((case / "truth.json").read_text()).get("secrets")
        files = [path for path in (case / "logs").rglob("*") if secrets and path.is_file()]
        for line in {line for path in files for line in path.read_text("utf-8", "replace").splitlines()}:
            for secret in (each for each in secrets if each in line):
                assert secret not in redact_text(line)
                checked += 1
    assert checked
