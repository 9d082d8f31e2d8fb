import http.client
import json
import shutil
import threading

import pytest
from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.ui import WebDriverWait
from support.annotated import ScriptedLvlm, jrdb, only, walkers, write_json, write_scene

from ormot_ros.evaluation.annotations import read_annotation, read_annotations
from ormot_ros.evaluation.scenes import open_scenes
from ormot_ros.orset.drafts import draft_sentences
from ormot_ros.orset.pictures import cut_pictures
from ormot_ros.orset.review import Review
from ormot_ros.orset.server import ReviewServer

MARKUP = '</textarea><img src=x onerror="document.title=1"><script>alert(1)</script> &amp; {{x}} é'


class Site:
    """A drafted scene, whose server can be stopped and started on one port."""

    def __init__(self, folder):
        write_scene(folder / "scenes/hall", walkers())
        labels = read_annotation(write_json(folder / "hall.json", jrdb(walkers())))
        scene = open_scenes(folder / "scenes", [labels])["hall"]
        self.review, self.port, ring = Review(folder / "out", labels), 0, scene.ring(True)
        self.pictures = cut_pictures(scene, ring, self.review, views=4)
        lvlm = ScriptedLvlm("A man.", MARKUP, "A woman.", "A stander.")
        draft_sentences(self.review, self.pictures, ring, lambda: lvlm, people=[3, 8], views=2)

    def start(self):
        self.server = ReviewServer(self.review, self.pictures, self.port)
        self.port = self.server.server_port
        threading.Thread(target=self.server.serve_forever, args=(0.02,)).start()

    def stop(self):
        self.server.shutdown()
        self.server.server_close()

    def files(self):
        return {one.path.stem: one for one in read_annotations(self.review.folder)}


@pytest.fixture
def site(tmp_path):
    site = Site(tmp_path)
    site.start()
    yield site
    site.stop()


@pytest.fixture(scope="module")
def browser():
    chromium, driver = shutil.which("chromium"), shutil.which("chromedriver")
    if not (chromium and driver):
        pytest.skip("no browser: install the packages chromium and chromium-driver")
    options = webdriver.ChromeOptions()
    options.binary_location = chromium
    # Chromium's sandbox cannot start as root, which is how containers run the tests.
    for argument in ("--headless", "--no-sandbox", "--disable-dev-shm-usage", "--no-proxy-server"):
        options.add_argument(argument)
    options.add_argument("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1")
    options.add_argument("--window-size=1400,1000")
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as browser:
        yield browser


def _find(browser, selector):
    return browser.find_element(By.CSS_SELECTOR, selector)


def _field(browser, key, name):
    return _find(browser, f'[data-key="{key}"] [name={name}]')


def _wait_for(browser, status):
    WebDriverWait(browser, 30, 0.05).until(lambda _: status in _find(browser, "#saved").text)


def _open(browser, site, status="All saved"):
    browser.get(site.server.url)
    _wait_for(browser, status)


def _type(field, text):
    field.send_keys(Keys.CONTROL, "a")
    field.send_keys(text)


def test_a_person_accepts_edits_times_rejects_and_adds_sentences(browser, site):
    _open(browser, site)
    assert "Model-written" in _find(browser, '[data-key="3-action"] .status').text
    _type(_field(browser, "3-action", "text"), "The one who walks.")
    film = [still.frame for still in site.pictures.film]
    _find(browser, "#slider").send_keys(Keys.RIGHT)
    _field(browser, "3-action", "start").click()
    _find(browser, "#slider").send_keys(Keys.RIGHT, Keys.RIGHT)
    _field(browser, "3-action", "end").click()
    _field(browser, "3-action", "omnidirectional").click()
    _field(browser, "3-action", "accept").click()
    _wait_for(browser, "All saved")
    assert _find(browser, "#viewer .meant text").text == "3"
    _field(browser, "3-appearance", "reject").click()
    _type(_field(browser, "8-action", "frames"), "99-100")
    _find(browser, "[name=add]").click()
    browser.switch_to.active_element.send_keys("Both.", Keys.TAB, "3, 8")
    _wait_for(browser, "1 sentence(s) need mending")

    files = site.files()
    walker = files.pop("3-action")
    assert (walker.description, walker.model_written) == ("The one who walks.", False)
    assert walker.tracks == only(walkers(range(film[1], film[3] + 1)), 3)
    assert walker.types == ("action", "omnidirectional")
    assert not files.keys() & {"3-appearance", "8-action"}
    assert all(one.model_written for one in files.values())
    assert [one.tracks for one in files.values() if one.description == "Both."] == [walkers()]
    assert "Person 8 has no box" in _find(browser, '[data-key="8-action"] .problem').text

    _open(browser, site, "need mending")
    assert _field(browser, "8-action", "frames").get_property("value") == "99-100"
    assert _find(browser, "#progress").text == "2 of 6 sentences reviewed"
    WebDriverWait(browser, 30).until(lambda _: _find(browser, "img").get_property("naturalWidth"))


def test_start_and_end_drop_the_other_pieces_of_a_track(browser, site):
    _open(browser, site)
    film = [still.frame for still in site.pictures.film]
    _type(_field(browser, "3-action", "frames"), f"0-1, {film[1]}-{film[4]}, 28-29")
    _find(browser, "#slider").send_keys(Keys.RIGHT, Keys.RIGHT)
    _field(browser, "3-action", "start").click()
    _find(browser, "#slider").send_keys(Keys.RIGHT)
    _field(browser, "3-action", "end").click()
    _wait_for(browser, "All saved")
    assert list(site.files()["3-action"].tracks) == list(range(film[2], film[3] + 1))


def test_what_is_half_typed_never_reaches_an_accepted_file(browser, site):
    _open(browser, site)
    _field(browser, "3-action", "accept").click()
    _type(_field(browser, "3-action", "frames"), "7 until 9" + Keys.TAB)
    _wait_for(browser, "need mending")
    assert site.files()["3-action"].tracks == only(walkers(), 3)
    _type(_field(browser, "3-action", "frames"), "7 to 9" + Keys.TAB)
    _wait_for(browser, "All saved")
    accepted = site.files()["3-action"]
    assert (list(accepted.tracks), accepted.model_written) == ([7, 8, 9], False)


def test_a_rejected_card_stays_so_and_the_next_one_is_a_click_away(browser, site):
    _open(browser, site)
    _field(browser, "3-action", "reject").click()
    _field(browser, "3-action", "appearance").click()
    _wait_for(browser, "All saved")
    assert "3-action" not in site.files()
    _find(browser, "#next").click()
    assert browser.switch_to.active_element == _field(browser, "3-appearance", "text")
    height = _find(browser, "#viewer").size["height"]
    _find(browser, "#enlarge").click()
    assert _find(browser, "#viewer").size["height"] > 1.5 * height


def test_sentences_stay_text(browser, site):
    _open(browser, site)
    assert _field(browser, "3-action", "text").get_property("value") == MARKUP
    assert not browser.find_elements(By.CSS_SELECTOR, "article img, article script")
    assert browser.title == "hall"
    _field(browser, "3-action", "accept").click()
    _wait_for(browser, "All saved")
    assert site.files()["3-action"].description == MARKUP


@pytest.mark.parametrize("leave", [False, True])
def test_edits_made_while_the_server_is_down_are_not_lost(browser, site, leave):
    _open(browser, site)
    site.stop()
    _type(_field(browser, "8-action", "text"), "Typed offline.")
    _wait_for(browser, "Not saved")
    if leave:
        browser.get("about:blank")
    site.start()
    if leave:
        browser.get(site.server.url)
    _wait_for(browser, "All saved")
    assert site.files()["8-action"].description == "Typed offline."
    assert len(site.files()) == 5


def test_the_server_gives_and_takes_only_its_own_things(site):
    def status(method, path, body=None):
        connection = http.client.HTTPConnection("127.0.0.1", site.port)
        connection.request(method, path, body)
        with connection.getresponse() as response:
            return response.status

    root, sentence = site.server.root, site.review.sentences()[0].model_dump()
    assert site.server.server_address[0] == "127.0.0.1"
    assert status("GET", f"{root}state") == 200
    assert status("GET", "/state") == 404
    assert status("GET", f"{root}pictures/../secret") == 404
    assert status("PUT", "/sentence", json.dumps(sentence)) == 404
    assert status("PUT", f"{root}sentence", json.dumps({**sentence, "key": "../x"})) == 400
