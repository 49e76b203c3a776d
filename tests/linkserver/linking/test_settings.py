import pytest

from linkserver.linking.models import Linkage
from tests.linkserver.serving import LEFT, RIGHT


def test_advanced_choices_are_stored_only_where_they_differ_from_the_defaults(api, pages, finish):
    left, right = (api.upload(text)["id"] for text in (LEFT, RIGHT))
    chosen = {"method": "translation", "one_to_one": "False", "top": 10, "alpha": 0.6, "beta": "", "gamma": 0}
    job = finish("/admin/linking/linkage/add/", left=left, right=right, **chosen)
    linkage = Linkage.objects.get(pk=job.arguments["linkage"])
    assert linkage.settings == {"method": "translation", "one_to_one": False, "gamma": 0}
    assert '<option value="False" selected>' in pages.get(f"/admin/linkage/{linkage.pk}/settings/").text


def test_the_one_to_one_override_leaves_a_record_one_match(api):
    linkage = api.link(api.upload(LEFT)["id"], api.upload(RIGHT + "b7,Moon at Magome,Kawase Hasui,1930\n")["id"])

    def matches(one_to_one):
        api.wait(api.patch(f"linkages/{linkage}/", one_to_one=one_to_one, method="translation").json()["job"])
        return sum(link["match"] for (left, _), link in api.links(linkage).items() if left == "a4")

    assert (matches(False), matches(True)) == (2, 1)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [({"alpha": 0}, "above 0"), ({"method": "magic"}, "not a valid choice"), ({"translation_column": "x"}, "column")],
)
def test_a_wrong_choice_changes_nothing(api, linked, wrong, cause):
    answer = api.patch(f"linkages/{linked}/", top=3, **wrong)
    assert answer.status_code == 400 and cause in answer.json()["detail"]
    assert api.get(f"linkages/{linked}/").json()["settings"] == {}


def test_alignment_and_resolution_are_jobs_of_their_own(api, finish, linked):
    before = api.links(linked)
    aligned, resolved = (finish(f"/admin/linkage/{linked}/settings/", step=step) for step in ("align", "resolve"))
    assert (aligned.kind, "align" in aligned.stages) == ("align", True)
    assert (resolved.kind, "align" in resolved.stages, "resolve" in resolved.stages) == ("resolve", False, True)
    assert api.links(linked) == before
