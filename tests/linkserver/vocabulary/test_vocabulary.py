import pytest

from linkserver.linking.models import Linkage
from linkserver.vocabulary.models import Artist, GlossaryTerm
from tests.linkserver.serving import file

ARTISTS, GLOSSARY = "/admin/vocabulary/artist/", "/admin/vocabulary/glossaryterm/"


@pytest.fixture(autouse=True)
def empty_lists_afterwards(server):
    """Every linkage uses them, the other tests' too."""
    yield
    Artist.objects.all().delete()
    GlossaryTerm.objects.all().delete()


def run_again(finish, linkage):
    return finish(f"/admin/linking/linkage/{linkage}/change/")


def best(api, linkage):
    return {left: right for (left, right), link in api.links(linkage).items() if link["rank"] == 1}


def test_an_uploaded_list_adds_to_what_staff_typed(pages):
    pages.post(f"{ARTISTS}add/", {"name": "二代歌川広重", "aliases": "重宣\r\n立祥"})
    pages.post(f"{ARTISTS}add/", {"name": "歌川広重", "aliases": "<b>Andō</b>"})
    listed = "japanese,english,generation\n二代歌川広重,Hiroshige II,\n歌川広重,Hiroshige,\n歌川広重,Hiroshige III,3\n"
    for _ in range(2):
        answer = pages.post(f"{ARTISTS}upload/", {"file": file("artists.csv", listed.encode("cp932"))}, follow=True)
    assert "Entries read: 3." in answer.text and "<b>Andō" not in answer.text
    assert {artist.aliases for artist in Artist.objects.all()} == {
        "重宣\n立祥\nHiroshige II",
        "<b>Andō</b>\nHiroshige",
        "Hiroshige III",
    }
    assert pages.post(f"{ARTISTS}add/", {"name": "歌川広重"}).context["errors"]


def test_a_bad_list_changes_nothing_and_names_its_row(pages):
    answer = pages.post(f"{ARTISTS}upload/", {"file": file("a.csv", "name,generation\nHokusai,\nHiroshige,elder\n")})
    assert "Row 3 has the generation" in answer.text
    assert not Artist.objects.exists()


def test_the_lists_count_from_the_next_run_on(api, pages, finish):
    left = api.upload("id,title,artist\nj1,雪の橋,広重\nj2,凱風快晴,\n")
    right = api.upload("id,title,artist\ne0,Snow Bridge,Hasui\ne1,Snow Bridge,Hiroshige\ne2,Red Fuji,Hokusai\n")
    linkage = api.link(left["id"], right["id"], method="translation")
    assert best(api, linkage) == {"j1": "e0"}
    pages.post(f"{ARTISTS}upload/", {"file": file("a.csv", "japanese,english\n広重,Hiroshige\n")})
    pages.post(f"{GLOSSARY}upload/", {"file": file("g.csv", "ja,en\n凱風快晴,Red Fuji\n")})
    assert "align" in run_again(finish, linkage).stages
    assert best(api, linkage) == {"j1": "e1", "j2": "e2"}
    assert Linkage.objects.get(pk=linkage).run.knowledge is None


def test_staff_correct_what_a_linkage_learned(api, pages, finish):
    places = {"日本橋": "Nihonbashi", "品川": "Shinagawa", "川崎": "Kawasaki", "神奈川": "Kanagawa", "藤沢": "Fujisawa"}
    left = "".join(f"j{at},{place},鳴弦帖,歌川広重\n" for at, place in enumerate(places))
    right = "".join(f"e{at},{place},Zebra,Utagawa Hiroshige\n" for at, place in enumerate(places.values()))
    others = "".join(f"x{at},{title},,Kawase Hasui\n" for at, title in enumerate(["Moon", "Rain", "Cat", "Pine"] * 5))
    linkage = api.link(*(api.upload("id,title,series,artist\n" + rows)["id"] for rows in (left, right + others)))
    for at in range(len(places)):
        api.decide(linkage, f"j{at}", f"e{at}", "accept")
    run_again(finish, linkage)
    address = f"/admin/linkage/{linkage}/glossary/"

    def learned(**query):
        return {(term.japanese, term.english): term.verdict for term in pages.get(address, query).context["terms"]}

    assert learned() == learned(q="ZEB") == {("鳴弦帖", "zebra"): None}
    assert learned(q="moon") == {}
    pages.post(address, {"japanese": "鳴弦帖", "learned": "zebra", "english": "Bowstring Album"})
    assert learned() == {("鳴弦帖", "zebra"): False}

    pages.post(f"{GLOSSARY}upload/", {"file": file("g.csv", "ja,en\n鳴弦帖,zebra\n")})
    assert dict(GlossaryTerm.objects.values_list("english", "correct")) == {"zebra": False, "Bowstring Album": True}
    run_again(finish, linkage)
    assert ("鳴弦帖", "zebra") not in learned()


def test_a_large_upload_can_be_deleted_at_once_sparing_what_the_filter_hides(pages):
    terms = "ja,en,correct\n雪,rain,0\n" + "".join(f"第{at}景,View {at},1\n" for at in range(1500))
    pages.post(f"{GLOSSARY}upload/", {"file": file("g.csv", terms)})
    address = f"{GLOSSARY}?correct__exact=1"
    asked = {"action": "delete_selected", "select_across": 1, "index": 0, "_selected_action": 1}
    assert "Entries to delete: 1500" in pages.post(address, asked).text
    assert GlossaryTerm.objects.count() == 1501
    pages.post(address, asked | {"sure": ""})
    assert [str(term) for term in GlossaryTerm.objects.all()] == ["雪 ↔ rain"]
