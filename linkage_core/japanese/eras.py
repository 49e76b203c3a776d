"""Japan's era names (年号) and historical periods, as Western years.

An era's first year is the one that catalogues give it: the Western year in which most of that lunar year fell. 天保
began on 23 January 1831 and 天保元年 is still 1830.
"""

from itertools import pairwise
from typing import NamedTuple


class Era(NamedTuple):
    kanji: str
    romanised: str  # Hepburn in lower case, without marks
    start: int
    end: int  # shared with the next era, which began during that year


# A succession is names with first years, then the year in which its last era ended. 令和 is given a nominal end.
_SUCCESSIONS = (
    "大化 taika 645, 白雉 hakuchi 650, 654",
    "朱鳥 shucho 686, 686",
    """大宝 taiho 701, 慶雲 keiun 704, 和銅 wado 708, 霊亀 reiki 715, 養老 yoro 717, 神亀 jinki 724, 天平 tenpyo 729,
    天平感宝 tenpyokanpo 749, 天平勝宝 tenpyoshoho 749, 天平宝字 tenpyohoji 757, 天平神護 tenpyojingo 765,
    神護景雲 jingokeiun 767, 宝亀 hoki 770, 天応 teno 781, 延暦 enryaku 782, 大同 daido 806, 弘仁 konin 810,
    天長 tencho 824, 承和 jowa 834, 嘉祥 kasho 848, 仁寿 ninju 851, 斉衡 saiko 854, 天安 tenan 857, 貞観 jogan 859,
    元慶 gangyo 877, 仁和 ninna 885, 寛平 kanpyo 889, 昌泰 shotai 898, 延喜 engi 901, 延長 encho 923, 承平 johei 931,
    天慶 tengyo 938, 天暦 tenryaku 947, 天徳 tentoku 957, 応和 owa 961, 康保 koho 964, 安和 anna 968,
    天禄 tenroku 970, 天延 tenen 973, 貞元 jogen 976, 天元 tengen 978, 永観 eikan 983, 寛和 kanna 985, 永延 eien 987,
    永祚 eiso 989, 正暦 shoryaku 990, 長徳 chotoku 995, 長保 choho 999, 寛弘 kanko 1004, 長和 chowa 1012,
    寛仁 kannin 1017, 治安 jian 1021, 万寿 manju 1024, 長元 chogen 1028, 長暦 choryaku 1037, 長久 chokyu 1040,
    寛徳 kantoku 1044, 永承 eisho 1046, 天喜 tengi 1053, 康平 kohei 1058, 治暦 jiryaku 1065, 延久 enkyu 1069,
    承保 joho 1074, 承暦 joryaku 1077, 永保 eiho 1081, 応徳 otoku 1084, 寛治 kanji 1087, 嘉保 kaho 1094,
    永長 eicho 1096, 承徳 jotoku 1097, 康和 kowa 1099, 長治 choji 1104, 嘉承 kasho 1106, 天仁 tennin 1108,
    天永 tenei 1110, 永久 eikyu 1113, 元永 genei 1118, 保安 hoan 1120, 天治 tenji 1124, 大治 daiji 1126,
    天承 tensho 1131, 長承 chosho 1132, 保延 hoen 1135, 永治 eiji 1141, 康治 koji 1142, 天養 tenyo 1144,
    久安 kyuan 1145, 仁平 ninpei 1151, 久寿 kyuju 1154, 保元 hogen 1156, 平治 heiji 1159, 永暦 eiryaku 1160,
    応保 oho 1161, 長寛 chokan 1163, 永万 eiman 1165, 仁安 ninan 1166, 嘉応 kao 1169, 承安 joan 1171, 安元 angen 1175,
    治承 jisho 1177, 養和 yowa 1181, 寿永 juei 1182, 元暦 genryaku 1184, 文治 bunji 1185, 建久 kenkyu 1190,
    正治 shoji 1199, 建仁 kennin 1201, 元久 genkyu 1204, 建永 kenei 1206, 承元 jogen 1207, 建暦 kenryaku 1211,
    建保 kenpo 1213, 承久 jokyu 1219, 貞応 joo 1222, 元仁 gennin 1224, 嘉禄 karoku 1225, 安貞 antei 1227,
    寛喜 kangi 1229, 貞永 joei 1232, 天福 tenpuku 1233, 文暦 bunryaku 1234, 嘉禎 katei 1235, 暦仁 ryakunin 1238,
    延応 eno 1239, 仁治 ninji 1240, 寛元 kangen 1243, 宝治 hoji 1247, 建長 kencho 1249, 康元 kogen 1256,
    正嘉 shoka 1257, 正元 shogen 1259, 文応 buno 1260, 弘長 kocho 1261, 文永 bunei 1264, 建治 kenji 1275,
    弘安 koan 1278, 正応 shoo 1288, 永仁 einin 1293, 正安 shoan 1299, 乾元 kengen 1302, 嘉元 kagen 1303,
    徳治 tokuji 1306, 延慶 enkyo 1308, 応長 ocho 1311, 正和 showa 1312, 文保 bunpo 1317, 元応 geno 1319,
    元亨 genko 1321, 正中 shochu 1324, 嘉暦 karyaku 1326, 元徳 gentoku 1329, 正慶 shokyo 1332, 1333""",
    # The Southern Court
    "元弘 genko 1331, 建武 kenmu 1334, 1338",
    """延元 engen 1336, 興国 kokoku 1340, 正平 shohei 1346, 建徳 kentoku 1370, 文中 bunchu 1372, 天授 tenju 1375,
    弘和 kowa 1381, 元中 genchu 1384, 1392""",
    # The Northern Court, and on to the present
    """暦応 ryakuo 1338, 康永 koei 1342, 貞和 jowa 1345, 観応 kanno 1350, 文和 bunna 1352, 延文 enbun 1356,
    康安 koan 1361, 貞治 joji 1362, 応安 oan 1368, 永和 eiwa 1375, 康暦 koryaku 1379, 永徳 eitoku 1381,
    至徳 shitoku 1384, 嘉慶 kakyo 1387, 康応 koo 1389, 明徳 meitoku 1390, 応永 oei 1394, 正長 shocho 1428,
    永享 eikyo 1429, 嘉吉 kakitsu 1441, 文安 bunan 1444, 宝徳 hotoku 1449, 享徳 kyotoku 1452, 康正 kosho 1455,
    長禄 choroku 1457, 寛正 kansho 1460, 文正 bunsho 1466, 応仁 onin 1467, 文明 bunmei 1469, 長享 chokyo 1487,
    延徳 entoku 1489, 明応 meio 1492, 文亀 bunki 1501, 永正 eisho 1504, 大永 daiei 1521, 享禄 kyoroku 1528,
    天文 tenbun 1532, 弘治 koji 1555, 永禄 eiroku 1558, 元亀 genki 1570, 天正 tensho 1573, 文禄 bunroku 1592,
    慶長 keicho 1596, 元和 genna 1615, 寛永 kanei 1624, 正保 shoho 1644, 慶安 keian 1648, 承応 joo 1652,
    明暦 meireki 1655, 万治 manji 1658, 寛文 kanbun 1661, 延宝 enpo 1673, 天和 tenna 1681, 貞享 jokyo 1684,
    元禄 genroku 1688, 宝永 hoei 1704, 正徳 shotoku 1711, 享保 kyoho 1716, 元文 genbun 1736, 寛保 kanpo 1741,
    延享 enkyo 1744, 寛延 kanen 1748, 宝暦 horeki 1751, 明和 meiwa 1764, 安永 anei 1772, 天明 tenmei 1781,
    寛政 kansei 1789, 享和 kyowa 1801, 文化 bunka 1804, 文政 bunsei 1818, 天保 tenpo 1830, 弘化 koka 1844,
    嘉永 kaei 1848, 安政 ansei 1854, 万延 manen 1860, 文久 bunkyu 1861, 元治 genji 1864, 慶応 keio 1865,
    明治 meiji 1868, 大正 taisho 1912, 昭和 showa 1926, 平成 heisei 1989, 令和 reiwa 2019, 2040""",
)


def _eras(succession: str) -> list[Era]:
    entries = [entry.split() for entry in succession.split(",")]
    return [Era(this[0], this[1], int(this[2]), int(following[-1])) for this, following in pairwise(entries)]


ERAS = [era for succession in _SUCCESSIONS for era in _eras(succession)]

PERIODS = [
    Era("飛鳥", "asuka", 538, 710),
    Era("白鳳", "hakuho", 645, 710),
    Era("奈良", "nara", 710, 794),
    Era("平安", "heian", 794, 1192),
    Era("鎌倉", "kamakura", 1185, 1333),
    Era("南北朝", "nanbokucho", 1333, 1392),
    Era("室町", "muromachi", 1333, 1573),
    Era("戦国", "sengoku", 1467, 1590),
    Era("安土桃山", "azuchi", 1568, 1615),
    Era("桃山", "momoyama", 1568, 1615),
    Era("江戸", "edo", 1603, 1868),
    Era("徳川", "tokugawa", 1603, 1868),
    Era("幕末", "bakumatsu", 1853, 1868),
]

STEMS = "甲乙丙丁戊己庚辛壬癸"
BRANCHES = "子丑寅卯辰巳午未申酉戌亥"


def cyclical_name(year: int) -> str:
    """The year's name in the sixty-year cycle (干支): 壬辰 for 1832."""
    return STEMS[(year - 4) % 10] + BRANCHES[(year - 4) % 12]
