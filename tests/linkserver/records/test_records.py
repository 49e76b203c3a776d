from django.db import connection
from django.test.utils import CaptureQueriesContext

from linkserver.linking.models import Linkage
from tests.linkserver.serving import RIGHT


def test_a_records_page_shows_its_links_in_every_collection(api, pages, linked):
    linkage = Linkage.objects.get(pk=linked)
    third = api.link(api.upload(RIGHT.replace("\nb", "\nc"), "third")["id"], linkage.left_id)
    address = f"/admin/record/{linkage.left.records.get(source_id='0033').pk}/"

    def shown():
        with CaptureQueriesContext(connection) as queries:
            page = pages.get(address)
        partners = [partner for collection in page.context["collections"] for partner in collection.partners]
        return {str(one.record): one.decision.verdict if one.decision else "likely" for one in partners}, len(queries)

    api.decide(linked, "0033", "b6", "reject")
    partners, queries = shown()
    assert partners == {"b1": "likely", "c1": "likely"} and queries < 14
    api.decide(linked, "0033", "b1", "accept", note="<b>Same block</b>")
    api.decide(linked, "0033", "b5", "related")
    api.decide(third, "c1", None, "no_partner")
    partners, later_queries = shown()
    assert partners == {"b1": "accept", "b5": "related"} and later_queries <= queries
    assert "&lt;b&gt;Same block" in pages.get(address).text
    assert pages.get("/admin/record/0/").status_code == 404
