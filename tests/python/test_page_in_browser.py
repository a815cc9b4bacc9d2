import json
import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import batchscope
from browser import Browser
from support import cli

HOSTILE = [
    "<script>alert(1)</script>",
    "<img src=//localhost:9/x onerror=alert(2)>",
    "'><svg onload=alert(3)>",
    '"><iframe src=//localhost:9>',
    "</style></title></textarea><!--",
    "&lt;b&gt;{}{0}",
    "<head><meta http-equiv=refresh content=0;url=//localhost:9>",
]

CLICK_EACH_LINK = """[...document.querySelectorAll('.finding a')].map(link => {
    link.click();
    const target = document.querySelector(':target'), box = target.getBoundingClientRect();
    return [target.textContent, box.bottom > 0 && box.top < innerHeight];
})"""


@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    program = shutil.which("chromium")
    if program is None and not os.environ.get("BATCHSCOPE_NEEDS_BROWSER"):
        pytest.skip("Chromium is not installed")
    opened = Browser(program, tmp_path_factory.mktemp("profile"))
    yield opened
    opened.close()


def hostile_report():
    vocabulary = {text: number for number, text in enumerate(["a", *HOSTILE, "\u202eturned"])}
    Path("tokenizer.json").write_text(
        json.dumps({"model": {"type": "WordLevel", "vocab": vocabulary}})
    )
    ids = np.arange(len(vocabulary))[None]
    labels = np.where(ids == 1, 0, ids)
    batches = {name: {"input_ids": ids, "labels": labels, name: np.ones(2)} for name in HOSTILE}
    return batchscope.check(batches, tokenizer="tokenizer.json")


def assert_nothing_else_was_loaded(browser):
    addresses = [
        event["request"]["url"] for event in browser.events_named("Network.requestWillBeSent")
    ]
    assert len([address for address in addresses if not address.startswith("data:image/png")]) == 1
    assert browser.events_named("Log.entryAdded") == []


def test_hostile_tokens_and_names_stay_text(browser):
    page = Path("page.html")
    page.write_text(hostile_report().html())
    browser.open(page)
    assert_nothing_else_was_loaded(browser)
    tags = browser.value_of(
        "[...new Set([...document.body.querySelectorAll('*')].map(each => each.localName))]"
    )
    assert not {"script", "img", "iframe", "meta"} & set(tags)
    assert not browser.value_of(
        "[...document.querySelectorAll('*')].some(each => each.getAttributeNames().some(name => "
        "name.startsWith('on')))"
    )
    for selector in (".tokens", ".list"):
        text = browser.value_of(f"document.querySelector('{selector}').textContent")
        assert all(each in text for each in HOSTILE)
        assert "\u202e" not in text


def test_in_a_notebook_the_page_keeps_to_its_frame(browser):
    notebook = Path("notebook.html")
    # Without its sandbox, the frame can be looked into.
    notebook.write_text(
        "<meta charset=utf-8><link rel=icon href=data:,>"
        + hostile_report()._repr_html_().replace("<iframe sandbox", "<iframe", 1)
    )
    browser.open(notebook)
    assert browser.value_of(
        "[...document.body.querySelectorAll('*')].map(each => each.localName)"
    ) == ["div", "iframe"]
    followed = """new Promise(done => {
        const page = frames[0].document;
        frames[0].onhashchange = () => done(page.querySelector(':target').textContent);
        page.querySelector('.finding a').click();
        setTimeout(done, 20000);
    })"""
    assert browser.value_of(followed).strip() == HOSTILE[0]


@pytest.mark.parametrize(
    ("command", "name", "texts"),
    [
        (["check"], "prompt-trained.npz", ["about the harbour"]),
        (["show"], "prompt-trained.npz", ["about the harbour"]),
        (["check"], "dataset", ["<|im_end|>", "", "Row 0", "Row 3724"]),
        (["audit", "-o", "report.jsonl"], "run", ["padding", "<eos>"]),
    ],
)
def test_findings_lead_to_their_tokens(browser, sample, command, name, texts):
    assert (
        cli(
            *command, sample(name), "--tokenizer", sample("tokenizer.json"), "--html", "page.html"
        ).returncode
        == 1
    )
    browser.open(Path("page.html"))
    reached = browser.value_of(CLICK_EACH_LINK)
    assert all(
        part in text and is_in_view for part, (text, is_in_view) in zip(texts, reached, strict=True)
    ), reached
    assert_nothing_else_was_loaded(browser)


def test_pictures_decode_and_the_page_fits_any_screen_and_theme(browser, sample):
    batchscope.check(sample("images.npz"), html="page.html")
    browser.open(Path("page.html"))
    assert browser.value_of(
        "[...document.images].map(each => [each.naturalWidth, each.naturalHeight])"
    ) == [[176, 117], [88, 176], [176, 176]]
    assert_nothing_else_was_loaded(browser)

    backgrounds = set()
    for scheme in ("light", "dark"):
        browser.call(
            "Emulation.setEmulatedMedia",
            features=[{"name": "prefers-color-scheme", "value": scheme}],
        )
        backgrounds.add(browser.value_of("getComputedStyle(document.body).backgroundColor"))
    assert len(backgrounds) == 2
    browser.call(
        "Emulation.setDeviceMetricsOverride",
        width=380,
        height=700,
        deviceScaleFactor=1,
        mobile=False,
    )
    assert browser.value_of("document.documentElement.scrollWidth") <= 380
    browser.call("Emulation.clearDeviceMetricsOverride")
