from linkage_core.japanese.eras import ERAS, cyclical_name


def test_all_248_eras_are_listed_once():
    assert len({era.kanji for era in ERAS}) == len(ERAS) == 248


def test_every_year_since_701_is_in_an_era():
    assert {year for era in ERAS for year in range(era.start, era.end + 1)} >= set(range(701, 2027))


def test_names_years_in_the_sixty_year_cycle():
    assert [cyclical_name(year) for year in (1868, 1924)] == ["戊辰", "甲子"]
