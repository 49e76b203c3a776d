import gzip
import io

from linkage_core.embeddings.mapping import read_embeddings
from linkserver.blobs.models import Blob
from linkserver.embeddings.models import Corpus, Mapping, Vectors
from tests.linkserver.serving import file

CORPORA, VECTORS, MAPPINGS = (f"/admin/embeddings/{name}/" for name in ("corpus", "vectors", "mapping"))
TRAINING = {"window": 10, "dimensions": 20, "epochs": 5, "min_count": 5}


def load(finish, words):
    """Each word's vector is an axis of its own."""
    lines = [f"{word} {' '.join(str(int(word == other)) for other in words)}\n" for word in words]
    return Vectors.objects.get(job=finish(f"{VECTORS}upload/", file=file("words.vec", "".join(lines))))


def test_vectors_are_trained_on_several_corpora_and_outlast_them(pages, finish):
    for name, text in ("a.txt", "雪の橋\n".encode() * 50), ("b.txt.gz", gzip.compress("猫と月\n".encode("cp932") * 50)):
        assert pages.post(f"{CORPORA}add/", {"file": file(name, text)}, follow=True).status_code == 200
    corpora = list(Corpus.objects.order_by("-pk")[:2])
    vectors = Vectors.objects.get(job=finish(f"{VECTORS}add/", corpora=[each.pk for each in corpora], **TRAINING))
    assert (vectors.name, vectors.words, vectors.dimensions) == ("a + b", 6, 20)

    pages.post(f"{CORPORA}{corpora[0].pk}/delete/", {"sure": 1})
    assert not Blob.objects.filter(pk=corpora[0].blob_id).exists()
    assert "a, b" in pages.get(vectors.get_absolute_url()).text


def test_a_mapping_links_two_other_languages_and_learns_from_accepted_links(api, pages, finish):
    dutch, french = load(finish, ["sneeuw", "brug", "kat"]), load(finish, ["chat", "neige", "pont"])
    fitted = finish(
        f"{MAPPINGS}add/",
        source=dutch.pk,
        target=french.pk,
        sentences=file("nl.txt", "sneeuw brug\n"),
        translations=file("fr.txt", "pont de neige\n"),
        words=file("words.csv", "fr,nl\nneige,sneeuw\n"),
    )
    mapping = Mapping.objects.get(job=fitted)
    datasets = [
        api.upload(f"id,title\n1,{a}\n2,{b}\n3,{b} {b}\n")["id"] for a, b in (("Brug", "Kat"), ("Pont", "Chat"))
    ]
    linkage = api.link(*datasets, method="embedding", mapping=mapping.pk)
    assert api.links(linkage)["1", "1"]["rank"] == 1
    assert ("3", "2") not in api.links(linkage)

    refine = f"{mapping.get_absolute_url()}?refine=1"
    assert "No link has been accepted" in finish(refine, "failed", linkage=linkage, name="Better").error
    api.decide(linkage, "2", "2", "accept")
    refined = Mapping.objects.get(job=finish(refine, linkage=linkage, name="Better"))
    assert (refined.pairs, refined.fitted_to["links"]) == (3, 1)
    finish(f"/admin/linkage/{linkage}/settings/", method="embedding", mapping=refined.pk)
    assert api.links(linkage)["3", "2"]["rank"] == 1

    exported = b"".join(pages.get(refined.get_absolute_url(), {"download": 1}).streaming_content)
    assert read_embeddings(io.BytesIO(exported)).source.words == ["sneeuw", "brug", "kat"]
    assert "A linkage uses this" in pages.post(f"{MAPPINGS}{refined.pk}/delete/", {"sure": 1}).text
    assert "Accepted" in pages.get(refined.get_absolute_url()).text.title()


def test_a_bad_file_is_refused_with_its_cause_and_leaves_nothing_behind(pages, finish):
    before = Corpus.objects.count(), Vectors.objects.count()
    assert "neither plain text" in pages.post(f"{CORPORA}add/", {"file": file("a.zip", b"PK\x03\x04\x00\x00")}).text
    assert "is empty" in pages.post(f"{CORPORA}add/", {"file": file("a.txt", b"")}).text
    failed = finish(f"{VECTORS}upload/", "failed", file=file("a.vec", "2 2\nsnow 1 2\nrain 3\n"))
    assert "Word 2 " in failed.error
    assert not Blob.objects.filter(pk=failed.arguments["uploads"]["vectors"]).exists()
    assert f'href="{VECTORS}upload/"' in pages.get(failed.get_absolute_url()).text
    assert (Corpus.objects.count(), Vectors.objects.count()) == before
