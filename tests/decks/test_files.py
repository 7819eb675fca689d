"""Deck files as people save them."""

import csv
import io
import re
import zipfile
from contextlib import suppress
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from companion import CompanionError, limits, load_deck
from companion.core.cards import Assist, Event, EventType, Horse, Modifier, SymbolCard
from companion.decks.codes import code_of
from companion.decks.loading import check_deck
from companion.decks.rows import COLUMNS
from companion.decks.snapshots import deck_from, snapshot
from companion.vision.printed.codebook import Codebook
from tests.fuzzing import fuzzed

FIXTURES = Path(__file__).parents[1] / "fixtures"
SHOW = """\
id,kind,name,event,jumper,hunter,dressage,equitation,tb,points,home,modifiers,tags
H1,horse,Zoë’s Star,dressage,2,3,5,1,17,,,,grey; mare
H2,horse,Mary-Lou,jumper,6,0,1,2,3,,,,
A1,assist,Saddle,jumper,,,,,,2,,,
E1,event,Cup,hunter,,,,,,,2,Mary-Lou +2; grey -1,
E2,event,Open,choice,,,,,,,,,
"""
CARDS = (
    Horse("H1", "Zoë’s Star", EventType.DRESSAGE, (2, 3, 5, 1), 17, ("grey", "mare")),
    Horse("H2", "Mary-Lou", EventType.JUMPER, (6, 0, 1, 2), 3),
    Assist("A1", "Saddle", EventType.JUMPER, 2),
    Event("E1", "Cup", EventType.HUNTER, 2, (Modifier("Mary-Lou", 2), Modifier("grey", -1))),
    Event("E2", "Open", None),
)
ROWS = list(csv.reader(io.StringIO(SHOW)))


def table(rows=ROWS, **dialect):
    text = io.StringIO()
    csv.writer(text, **dialect).writerows(rows)
    return text.getvalue()


def workbook(*sheets, edit=lambda xml: xml, hidden=None):
    book, plain, edited = openpyxl.Workbook(), io.BytesIO(), io.BytesIO()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append([float(cell) if cell.isdigit() else cell or None for cell in row])
    if hidden:
        book.worksheets[hidden].sheet_state = "hidden"
    book.save(plain)
    with zipfile.ZipFile(plain) as source, zipfile.ZipFile(edited, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, edit(source.read(name)) if "sheet1" in name else source.read(name))
    return edited.getvalue()


def zipped(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def with_rows(xml):
    return workbook(ROWS, edit=lambda sheet: sheet.replace(b"</sheetData>", xml + b"</sheetData>"))


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "ours.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


FORMS = {
    "clean": lambda: SHOW,
    "semicolons": lambda: table(delimiter=";"),
    "tabs in utf-16": lambda: table(delimiter="\t").encode("utf-16"),
    "a title of emoji": lambda: "🐴🐴🐴 星星月亮闪电\n" + SHOW,
    "an empty first row": lambda: ",,,,,,,,,,,,\n" + SHOW,
    "scientific numbers": lambda: (
        SHOW.replace(",5,", ",5E+00,").replace(",17,", ',"1,70E+01",').replace(",6,", ",6.000,")
    ),
    "numbers stored as text": lambda: SHOW.replace(",5,", ",'5,").replace(",17,", ',="17",'),
    "utf-8 mark": lambda: table(quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "windows-1252": lambda: SHOW.encode("cp1252"),
    "old line ends": lambda: SHOW.replace("\n", "\r"),
    "capitals": lambda: re.sub("horse|event|dressage|choice|tb|mare", lambda word: word[0].upper(), SHOW),
    "columns reversed": lambda: table([row[::-1] for row in ROWS]),
    "unknown columns": lambda: table([["age", *ROWS[0]], *(["7", *row] for row in ROWS[1:])]),
    "other names for columns": lambda: SHOW.replace(
        "tb,points,home,modifiers", "Tie-breaker,Points,Home advantage,Favours & penalties"
    ),
    "columns of the user's own": lambda: table(
        [*row, *own]
        for row, own in zip(
            ROWS,
            [
                ["notes", "home town", "price", "year", "sire", "favourite"],
                ["a grey day", "Bath", "2", "", "Mary-Lou", "yes"],
                ["", "", "3", "", "", ""],
                ["", "", "1", "", "", ""],
                ["from Gran", "Ely", "2", "2019", "", "no"],
                ["", "", "", "2021", "", ""],
            ],
            strict=True,
        )
    ),
    "zeros where a value does not apply": lambda: SHOW.replace("17,,,", "17,0,0,-"),
    "other tabs without cards": lambda: workbook(ROWS, [["id", "name"], ["1", "Ann"]], [["horse", "32"]], []),
    "an old copy on a hidden tab": lambda: workbook(ROWS, ROWS[:3], hidden=1),
    "stray spaces": lambda: SHOW.replace(",", " ,\u00a0"),
    "empty rows": lambda: SHOW.replace("\n", "\n,,,\n\n"),
    "title": lambda: "sep=;\nOur deck, 2026\n\n" + table(delimiter=";"),
    "header repeated": lambda: table([*ROWS[:3], ROWS[0], *ROWS[3:]]),
    "ragged, with no last line end": lambda: re.sub(",+\n", "\n", SHOW).strip(),
    "a comma after each row": lambda: table([ROWS[0], *([*row, ""] for row in ROWS[1:])]),
    "points": lambda: SHOW.replace(",5,", ",5.0,").replace(",17,", ',"17,0",').replace("+2", "+2.0"),
    "typographic minus": lambda: SHOW.replace("-1", "− 1"),
    "lists with commas": lambda: table([[cell.replace(";", ",") for cell in row] for row in ROWS]),
    "dealer's choice": lambda: SHOW.replace("choice", "Dealer’s Choice"),
    "singular headers": lambda: SHOW.replace("modifiers,tags", "Modifier,Tag"),
    "separate accents": lambda: SHOW.replace("ë", "e\u0308"),
    "workbook": lambda: workbook([["Read me"]], [["Our deck"], [], *ROWS]),
    "a tab for each kind": lambda: workbook(ROWS[:3], [row[:4] + row[9:10] for row in ROWS[::3]], [ROWS[0], *ROWS[4:]]),
    "LibreOffice": lambda: (FIXTURES / "libreoffice.ods").read_bytes(),
    "Excel 97": lambda: (FIXTURES / "libreoffice.xls").read_bytes(),
    "workbook with a far cell": lambda: with_rows(b'<row r="60000"><c r="XFD60000"><v>1</v></c></row>'),
    "workbook with formulas that give blanks": lambda: with_rows(
        b'<row r="9"><c r="A9" t="str"><f>""</f><v/></c></row>'
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_every_form_gives_the_same_cards(saved, form):
    assert load_deck(saved(FORMS[form]())).cards == CARDS


@pytest.mark.parametrize(
    ("written", "symbol"),
    [
        *[("Hearts", "heart"), ("heart.", "heart"), ("ｈｅａｒｔ", "heart"), ("horseshoes", "horseshoe")],
        *[("butterflies", "butterfly"), ("leaves", "leaf"), ("foxes", "fox"), ("cookies", "cookie"), ("♥", "♥")],
        *[("compass", "compass"), ("cactuses", "cactus"), ("lens", "lens"), ("tomatoes", "tomato")],
        *[
            ("Fuchs", "fuchs"),
            ("Fuß", "fuß"),
            ("ours", "ours"),
            ("ΉΛΙΟΣ", "ήλιος"),
            ("Shooting Stars", "shooting star"),
        ],
    ],
)
def test_a_symbol_is_one_word_however_it_is_written(saved, written, symbol):
    deck = load_deck(saved(f"ID,Name,Symbols,Count\nS1,Ada,{written},3\nS2,Bo,,"))
    assert deck.cards == (SymbolCard("S1", "Ada", symbol, 3), SymbolCard("S2", "Bo", "", 0))


def test_only_english_words_get_english_plurals(saved):
    deck = load_deck(saved("id,name,symbol,count\na,A,сердце,2\nb,B,newts,3\nc,C,Newt,1\nd,D,pony,2"))
    assert [card.symbols for card in deck] == ["2 сердце", "3 newt", "1 newt", "2 ponies"]
    assert deck.get("b").matches(deck.get("c"))


@pytest.mark.parametrize(
    "name",
    [
        "Noël",
        "Cœur",
        "Zoë",
        "Señor",
        "Søren",
        "Bella’s",
        "Bella – Sara",
        "Étoile",
        "Åsa",
        "½ Pint",
        "Coração",
        "Piña",
        "Déjà",
        "Hélène",
        "“Go” – it’s brave—and kind…",
        "Antònia",
        "It’s Bella®",
    ],
)
def test_western_letters_are_never_taken_for_another_code_page(saved, name):
    for encoding in ("cp1252", "utf-8"):
        assert load_deck(saved(f"id,name\na,{name}\n".encode(encoding))).get("a").name == name


def test_a_space_that_excel_would_not_break_is_a_space(saved):
    assert load_deck(saved("id,name\na,Maple\xa0Syrup\n".encode("cp1252"))).get("a").name == "Maple Syrup"


def named(names):
    return "id,name,symbol,count\n" + "".join(f"S{at},{name},heart,2\n" for at, name in enumerate(names.split()))


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Звезда Луна Ветер Радуга", "cp1251"),
        ("Αστέρι Φεγγάρι Άνεμος Ήλιος", "cp1253"),
        ("さくら ユニコーン 疾風 ひかり", "cp932"),
        ("星星 月亮 闪电 小白马", "gb18030"),
        ("閃電 小白馬 月亮 雲朵", "cp950"),
        ("Yıldız Şimşek Rüzgâr", "cp1254"),
        ("Звезда Луна Ветер", "cp866"),
        ("Sóti Þokki Blíða", "cp1252"),
        ("Źrebię Łatka Księżyc", "cp1250"),
        ("Mädchen Glück Schönheit Blümchen Kätzchen Löwe", "cp1252"),
    ],
)
def test_a_code_page_that_is_plain_is_read(saved, names, encoding):
    assert [card.name for card in load_deck(saved(named(names).encode(encoding)))] == names.split()


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        *[("Sjöström", "mac-roman"), ("Kůň", "cp1250"), ("Saulė", "cp1257"), ("Łatka", "cp1250")],
        *[("Dağ", "cp1254"), ("Ağa", "cp1254"), ("Szellő", "cp1250"), ("Übermut", "mac-roman"), ("Dað", "cp1252")],
        *[("Źrebię Łatka", "cp1250"), ("Hvězda Měsíc Kůň", "cp1250"), ("כוכב ירח", "cp1255")],
        *[("Mädchen", "mac-roman"), ("Café", "mac-roman"), ("Звезда", "cp1251"), ("星", "gb18030")],
        *[("Ицо", "cp1251"), ("秦", "gb18030"), ("林", "cp950"), ("前田", "cp932"), ("Živa", "cp1250")],
        *[("Boldù", "cp1252"), ("Èric", "cp1252"), ("Löwer", "cp850")],
    ],
)
@pytest.mark.parametrize("english", [0, 40])
def test_a_code_page_that_cannot_be_told_is_refused_by_row_and_column(saved, names, encoding, english):
    names += " Thunder" * english
    checked = check_deck(saved(named(names).encode(encoding)))
    if checked.faults:
        assert 'row 2, column "name"' in checked.faults[0] and "CSV UTF-8" in checked.faults[0]
    else:
        assert [card.name for card in checked.deck] == names.split()


@pytest.mark.parametrize(("name", "encoding"), [("Yıldız", "cp1254"), ("Koń", "cp1250"), ("Kurią", "cp1257")])
def test_a_lone_name_is_never_misread_on_the_computer_that_saved_it(saved, monkeypatch, name, encoding):
    monkeypatch.setattr("locale.getencoding", lambda: encoding)
    assert load_deck(saved(named(name).encode(encoding))).cards[0].name == name


@pytest.mark.parametrize("encoding", ["UTF-16", "UTF-16-le", "UTF-16-be", "UTF-32"])
def test_other_forms_of_unicode_are_read(saved, encoding):
    assert load_deck(saved(SHOW.encode(encoding))).cards == CARDS


def test_a_cell_that_is_merged_over_two_cards_counts_for_both(saved):
    merged = b'</sheetData><mergeCells><mergeCell ref="K5:K6"/></mergeCells>'
    deck = load_deck(saved(workbook(ROWS, edit=lambda xml: xml.replace(b"</sheetData>", merged))))
    assert [event.home for event in deck.all(Event)] == [2, 2]


@pytest.mark.parametrize("name", ["merged-and-broken.xls", "merged-and-broken.ods"])
def test_other_workbooks_keep_their_merged_cells_and_their_errors(name):
    checked = check_deck(FIXTURES / name)
    assert [event.home for event in checked.deck.all(Event)] == [2, 2]
    assert 'row 2, column "tags": "#REF!"' in checked.faults[0]


def test_a_symbol_from_a_phone_s_keyboard_is_the_same_symbol(saved):
    first, second = load_deck(saved("id,name,symbol,count\na,A,♥,1\nb,B,♥\ufe0f,2\n"))
    assert first.matches(second)


def test_a_fault_on_a_later_tab_names_the_tab(saved):
    (fault,) = check_deck(saved(workbook(ROWS[:3], [ROWS[0], [*ROWS[3][:9], "x"]]))).faults
    assert 'tab "Sheet1", row 2, column "points"' in fault


@pytest.mark.parametrize("card_id", ["0000001", "1E2", "3-4", "MAR1", "sept-2", "2027-3", "TRUE", "-A1", "1" * 16])
def test_an_id_that_a_spreadsheet_would_change_is_not_printed_until_it_has_a_code(cli, saved, tmp_path, card_id):
    path, exported = saved(f"id,name\n{card_id},Star\n"), tmp_path / "exported.csv"
    for command in (["print", path], ["kit", "bella", "--deck", path]):
        refused = cli(*command, "-o", tmp_path / "cards.pdf")
        assert refused.code == 2 and 'row 2, column "id"' in refused.err and not (tmp_path / "cards.pdf").exists()
    cli("deck", "export", path, "-o", exported)
    assert not check_deck(exported).warnings
    exported.write_text(re.sub(f"'?{card_id},", "1,", exported.read_text()))
    assert code_of(load_deck(exported).get("1")) == code_of(load_deck(path).get(card_id))


@pytest.mark.parametrize(
    ("printed", "now"),
    [
        *[("3-4", "3-4"), ("3-4", "04-Mar"), ("3-4", "3-Apr"), ("03-04", "2027-03-04"), ("MAR1", "01-Mar")],
        *[("1-13", "Jan-13"), ("1E5", "100000"), ("true", "TRUE"), ("00012", "12")],
    ],
)
def test_a_card_that_was_printed_with_such_an_id_is_still_known(saved, printed, now):
    (card,) = load_deck(saved(f"id,name\n{now},Star\n"))
    assert Codebook([card]).get(code_of(SymbolCard(printed, "Star", "", 0), 2)) == (card, 2)


@pytest.mark.parametrize(("written", "card_id"), [('="007"', "007"), ("'007", "007"), ("7.00", "7")])
def test_an_id_as_spreadsheets_write_it(saved, written, card_id):
    assert load_deck(saved(f"id,name\n{written},Star\n")).cards[0].id == card_id


@pytest.mark.parametrize("name", ["??", "?atka", "ZoÃ«", "Zo√´", "Р›СѓРЅР°", "Ksiê¿yc", "Çâåçäà"])
def test_a_name_that_saving_has_spoilt_is_refused(saved, name):
    (fault,) = check_deck(saved(f"id,name\na,{name}\n")).faults
    assert 'row 2, column "name"' in fault and "wrong encoding" in fault


@pytest.mark.parametrize("name", ["Who? Me??", "IRMÃ", "CAFÉ’S", "Fuß“", "PÓŁ", "Jääkarhu", "Сніжок", "2 µm"])
def test_an_unusual_name_is_not_taken_for_a_spoilt_one(saved, name):
    assert load_deck(saved(f"id,name\na,{name}\n")).get("a").name == name


def test_a_decks_path_may_be_pasted_with_its_quotes(saved):
    assert load_deck(f'"{saved(SHOW)}" ').cards == CARDS


def test_printed_cards_are_still_read_after_a_spreadsheet_strips_the_zeros_from_their_ids(cli, saved, tmp_path):
    printed = cli("print", saved("id,name\n007,Star\n"), "--png", tmp_path, "--copies", 2, "--json").json
    assert not printed["warnings"]
    cli("deck", "export", saved("id,name\n7,Star\n07,Comet\n"), "-o", tmp_path / "exported.csv")
    for deck in ("ours.csv", "exported.csv"):
        photos = cli("scan", tmp_path / "007.png", tmp_path / "007.2.png", "--deck", tmp_path / deck, "--json").json
        assert [(card["id"], card["copy"]) for photo in photos for card in photo["cards"]] == [("7", 1), ("7", 2)]


def test_commas_in_the_messages_of_a_file_with_semicolons(saved):
    rows = "".join(f"S{n};Ada;sun;1;Be brave, be kind\n" for n in range(5))
    assert len(load_deck(saved(f"id;name;symbol;count;message\n{rows}S9;Bo;sun;2;Smile"))) == 6


def with_column(name, row, cell):
    return table([[*ROWS[0], name], *([*cells, cell * (at == row)] for at, cells in enumerate(ROWS[1:], 2))])


SYMBOLS = "id,name,symbol,count,message\n"
REFUSED = {
    'row 5, column "heimvorteil": "2" would not be used': lambda: SHOW.replace("home", "Heimvorteil"),
    'row 5, column "": "2" would not be used': lambda: SHOW.replace("home", ""),
    'row 5, column "effects": "Mary-Lou +2; grey -1" would': lambda: SHOW.replace("modifiers", "effects"),
    'column "colour": "grey; mare" would not be used. Did you mean the column "tags"': lambda: SHOW.replace(
        "tags", "colour"
    ),
    'row 6, column "penalties": "mare -1"': lambda: with_column("penalties", 6, "mare -1"),
    'row 6, column "host": "1"': lambda: with_column("host", 6, "1"),
    'row 6, column "mare": "-1"': lambda: with_column("mare", 6, "-1"),
    'row 2, column "suit": "hearts"': lambda: "id,name,suit,number\nS1,Ada,hearts,3\n",
    'Did you mean the column "image"': lambda: with_column("imgae", 2, "star.jpg"),
    'row 5, column "points": "2" would not be scored, since only assists': lambda: SHOW.replace(",,2,Mary", ",2,,Mary"),
    '"Mary Lou" fits no horse. Did you mean "Mary-Lou"': lambda: SHOW.replace("Mary-Lou +", "Mary Lou +"),
    '"Mray-Lou" fits no horse': lambda: SHOW.replace("Mary-Lou +", "Mray-Lou +"),
    '"Star" fits no horse. Did you mean "Zoë’s Star"': lambda: SHOW.replace("Mary-Lou +", "Star +"),
    '"grey horses" fits no horse. Did you mean "grey"': lambda: SHOW.replace("grey -", "grey horses -"),
    '"jumpr" fits no horse. Did you mean "jumper"': lambda: SHOW.replace("grey -", "jumpr -"),
    '"H2" fits no horse. Did you mean "Mary-Lou"': lambda: SHOW.replace("Mary-Lou +", "H2 +"),
    '"Jumping" fits no horse. Did you mean "jumper"': lambda: SHOW.replace("grey -", "Jumping -"),
    '"3 heart" is not the name of one symbol': lambda: SYMBOLS + "a,A,3 hearts,1\n",
    '"heart; moon" is not the name of one symbol': lambda: SYMBOLS + "a,A,heart; moon,2\n",
    "has over 200 columns": lambda: SHOW.replace(",tags", "," * 200 + "tags"),
    'Put the host\'s points in the column "home"': lambda: SHOW.replace("grey -", "home club +"),
    'row 3, column "tags": "gery" does not get': lambda: SHOW.replace("3,,,,", "3,,,,gery"),
    '"grey mare" does not get': lambda: SHOW.replace("3,,,,", "3,,,,grey mare"),
    'row 4, column "symbol": only this card has "haert". Did you mean "heart"': lambda: (
        SYMBOLS + "a,A,heart,1\nb,B,heart,2\nc,C,haert,3\n"
    ),
    'tab "Sheet1", row 2, column "id": tab "Sheet", row 2 has the same id': lambda: workbook(ROWS, ROWS[:2]),
    "its tab is hidden. Show the tab": lambda: workbook(ROWS[:3], [ROWS[0], *ROWS[3:]], hidden=1),
    'tab "Sheet1", row 1: this card would be left out': lambda: workbook(ROWS[:3], ROWS[3:]),
    'tab "Sheet1", row 2: this card would be left out, because no row above': lambda: workbook(
        ROWS[:3], [["name", "event", "points"], ["Saddle", "jumper", "2"]]
    ),
    "because they run across": lambda: workbook(ROWS[:3], [*zip(ROWS[0], *ROWS[3:], strict=False)]),
    "give the tab a file of its own": lambda: workbook(ROWS, [SYMBOLS.split(","), ["S1", "Ada", "sun", "1"]]),
    "row 1: this card would be left out": lambda: table(sorted(ROWS)),
    'row 3, column "id": "3/4/2027" is no id. If a spreadsheet': lambda: SHOW.replace("H2", "3/4/2027"),
    'row 5, column "modifiers": "grey 1" is not a word and signed': lambda: SHOW.replace("-1", "1"),
    'row 5, column "modifiers": "Mary-Lou +2 grey -1"': lambda: SHOW.replace("+2;", "+2"),
    'row 5, column "modifiers": "Mary-Lou 2"': lambda: SHOW.replace("Mary-Lou +2; grey -1", '"Mary-Lou 2, grey -1"'),
    "row 5: it has more cells than the header": lambda: SHOW.replace("+2;", "+2,"),
    "row 2: it has more cells than the header": lambda: SHOW.replace("grey; mare", "grey, mare"),
    'row 2, column "dressage": "5.5" is not a whole number': lambda: SHOW.replace(",5,", ",5.5,"),
    'row 2, column "tb": "1000" is not a whole number up to 999': lambda: SHOW.replace("17", "1000"),
    'row 3, column "name": it is over 120': lambda: SHOW.replace("horse,Mary-Lou", "horse," + "x" * 121),
    'row 3, column "name": a letter in it is spoilt': lambda: SHOW.replace("e,Mary", "e,M\ufffdry"),
    'row 2, column "tags": "#REF!" is a spreadsheet': lambda: workbook([ROWS[0], [*ROWS[1][:-1], "#REF!"]]),
    '"1.00E+02" is no id. If a spreadsheet made it': lambda: SHOW.replace("H2", "1.00E+02"),
    '"1,000" is not a whole number': lambda: SHOW.replace("17", '"1,000"'),
    '"1.5E+00" is not a whole number': lambda: SHOW.replace("17", "1.5E+00"),
    '"9E+99" is not a whole number': lambda: SHOW.replace("17", "9E+99"),
    "CSV UTF-8": lambda: SHOW.encode().replace(b"e,Mary", b"e,M\xe4ry"),
    'row 4, column "name": a letter in it is spoilt': lambda: SHOW.encode("utf-8-sig").replace(b"Sad", b"S\xe4d"),
    "is damaged, or": lambda: (FIXTURES / "libreoffice.xls").read_bytes().replace(b"\2\0\0\0\3\0\0\0", bytes(8)),
    "is a document or a web page": lambda: "<html><table><tr><td>id</td><td>name</td></tr></table></html>",
    "Apple's Numbers. Choose File > Export": lambda: zipped({"Index/Document.iwa": "x"}),
    "is not a spreadsheet. Save": lambda: zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": "<a/>"}),
    'row 3, column "id": "pass" is a table card': lambda: SHOW.replace("H2", "pass"),
    'row 3, column "id": "../?x" is no id': lambda: SHOW.replace("H2", "../\x1bx"),
    'Did you mean the column "modifiers"': lambda: SHOW.replace("modifiers", "modifers"),
    'needs a column "dressage", and there is none. Is "dresage"': lambda: SHOW.replace("r,dressage", "r,dresage"),
    'the column "tb" is there twice': lambda: SHOW.replace("tags", "TB"),
    'row 2, column "symbol": it is empty, but the count is 3': lambda: SYMBOLS + "S1,Ada,,3,",
    'needs a column "symbol"': lambda: "id,name,simbol,count\nS1,Ada,sun,3",
    "row 2: a quotation mark is never closed": lambda: SYMBOLS + 'S1,Ada,sun,1,"Hi\nS2,Bo,sun,2,Ho\n',
    "row 3: a quotation mark": lambda: SYMBOLS + 'S0,Al,sun,1,\nS1,Ada,sun,1,"Hi\nS2,Bo,sun,2,"Ho"\n',
    "row 5: the file ends in mid-row": lambda: SHOW[: SHOW.index(",2,Mary")],
    'row 2, column "jumper": "=1+1"': lambda: workbook([ROWS[0], [*ROWS[1][:4], "=1+1", *ROWS[1][5:]]]),
    'row 70000, column "name"': lambda: with_rows(b'<row r="70000"><c r="A70000"><v>1</v></c></row>'),
    'row 2, column "tags": it lists over 40': lambda: SHOW.replace("mare", "mare;" * 40),
    "is empty": lambda: "",
    "no cards below the header": lambda: SYMBOLS,
    'no row has the column names "id" and "name"': lambda: '{"game": "bella"}',
    "is not text": lambda: (FIXTURES / "release-1.0" / "taught-cards.jpg").read_bytes(),
    "is damaged": lambda: workbook(ROWS)[:-200],
    "is not a spreadsheet": lambda: workbook(ROWS, edit=lambda xml: xml[:-300]),
    "over the limit of 5 MB": lambda: SHOW + "\n" * limits.DECK_BYTES,
    "over 5,000 cards": lambda: "id,name\n" + "a,b\n" * (limits.DECK_ROWS + 1),
    "a cell is far too long": lambda: SYMBOLS + "x" * 1_000_000,
    "unpacks to far more": lambda: with_rows(b" " * 31_000_000),
    "far more than a deck of 5,000 cards": lambda: with_rows(b"<row>" + b"<c/>" * 400_000 + b"</row>"),
}


@pytest.mark.parametrize("reason", REFUSED)
def test_what_is_ambiguous_broken_or_too_large_is_refused(saved, reason):
    path = saved(REFUSED[reason]())
    with pytest.raises(CompanionError) as refusal:
        load_deck(path)
    assert str(refusal.value).startswith(str(path)) and reason in str(refusal.value)


def test_check_lists_every_fault_and_warning_at_once(cli, saved):
    text = SHOW + "h1,horse,Copy,dresage,x,1,1,1,1,,,,\nH4,hrose,Typo\nH5,horse,Twin,jumper,1,1,1,1,3,,,,\n"
    ran = cli("deck", "check", saved(text.replace("grey -1", "gray -1")))
    assert ran.code == 2
    assert re.findall(r'row (\d+), column "(\w+)"', ran.err) == [
        ("7", "event"),
        ("7", "jumper"),
        ("7", "id"),
        ("8", "kind"),
        ("5", "modifiers"),
    ]
    assert 'Did you mean "dressage"?' in ran.err and 'Did you mean "horse"?' in ran.err
    assert '"gray" fits no horse. Did you mean "grey"?' in ran.err and "share TB 3" in ran.out


def test_warnings_do_not_stop_a_deck(cli, saved):
    ran = cli("deck", "check", saved(SHOW))
    assert ran.code == 0 and "2 horses; the boxed game has 32" in ran.out
    ran = cli("deck", "check", saved(SHOW.replace("grey -1", "unicorn -1")))
    assert ran.code == 0 and '"unicorn" fits no horse' in ran.out
    assert not check_deck(saved(SYMBOLS + "a,A,cat,1\nb,B,cat,2\nc,C,hat,3\nd,D,bat,1\n")).faults


@pytest.mark.parametrize(
    "command",
    [
        "play horse-show --players Ann,Ben --mode keys --deck",
        "scan table.jpg --deck",
        "count table.jpg --deck",
        "score game.json --deck",
        "print -o cards.pdf",
        "kit horse-show -o cards.pdf --deck",
        "teach --source table.jpg",
        "deck check",
        "deck export -o out.csv",
    ],
)
def test_every_command_refuses_a_deck_that_would_be_scored_wrongly(cli, saved, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli(*command.split(), saved(SHOW.replace("Mary-Lou +", "Mary-Lu +")))
    assert ran.code == 2 and 'row 5, column "modifiers": "Mary-Lu"' in ran.err


@pytest.mark.parametrize(("horses", "is_refused"), [(1, False), (32, True)])
def test_a_favour_may_name_a_horse_that_is_not_taught_yet(saved, tmp_path, horses, is_refused):
    (tmp_path / "card.jpg").touch()
    rows = [f"H{n},horse,{f'Pony {n}' if n else 'Bella'},jumper,1,1,1,1,{n},,,,,card.jpg" for n in range(horses)]
    path = saved("\n".join([",".join([*ROWS[0], "image"]), *rows, "E1,event,Cup,hunter,,,,,,,,Belle +2,,card.jpg\n"]))
    assert bool(check_deck(path).faults) == is_refused
    assert not check_deck(path, "teaching").faults


def test_a_whole_taught_box_with_a_misspelt_favour_opens_but_is_not_played(cli, home):
    (folder := home / "decks" / "box").mkdir(parents=True)
    (folder / "card.jpg").touch()
    rows = [f"H{n},horse,{f'Pony {n}' if n else 'Bella'},jumper,1,1,1,1,{n},,,,,card.jpg" for n in range(32)]
    lines = [",".join([*ROWS[0], "image"]), *rows, "E1,event,Cup,hunter,,,,,,,,Belle +2,,card.jpg"]
    (folder / "deck.csv").write_text("\n".join(lines))
    assert len(load_deck("box")) == 33
    ran = cli("play", "horse-show", "--players", "Ann,Ben", "--mode", "keys", "--deck", "box")
    assert ran.code == 2 and 'row 34, column "modifiers": "Belle" fits no horse' in ran.err


def test_a_missing_picture_is_listed_beside_the_rows_other_faults(saved):
    faults = check_deck(saved("id,name,symbol,count,image\nS1,Ada,sun,x,ada.jpg")).faults
    assert len(faults) == 2 and 'no picture "ada.jpg"' in faults[1]


def test_check_warns_of_a_picture_that_is_too_small(cli, saved, tmp_path):
    Image.new("RGB", (32, 45), "red").save(tmp_path / "ada.png")
    ran = cli("deck", "check", saved("id,name,image\nS1,Ada,ada.png\n"))
    assert ran.code == 0 and "the picture of Ada is too small" in ran.out


def test_a_misspelt_deck(cli):
    ran = cli("deck", "check", "symbls")
    assert ran.code == 2 and 'Did you mean "symbols"?' in ran.err


def loads_or_is_refused(folder, data):
    """Whatever loads must also come back from a saved game unchanged."""
    path = folder / "noise.csv"
    path.write_bytes(data)
    deck = None
    with suppress(CompanionError):
        deck = load_deck(path)
    assert not deck or snapshot(deck_from(snapshot(deck)))["cards"] == snapshot(deck)["cards"]


@fuzzed(100)
@given(st.sampled_from([SHOW.encode(), workbook(ROWS), b""]), st.integers(0, 9999), st.binary(max_size=12))
def test_any_bytes(tmp_path_factory, data, place, noise):
    place %= len(data) + 1
    loads_or_is_refused(tmp_path_factory.getbasetemp(), data[:place] + noise + data[place + len(noise) :])


@fuzzed(100)
@given(
    st.sampled_from([ROWS, [list(COLUMNS["symbols"]), ["S1", "Ada", "sun", "1", "Hi", "", "", ""]]]),
    st.lists(st.tuples(st.integers(0, 99), st.integers(0, 99), st.text() | st.text("as1+-.,;: '=\"")), max_size=2),
)
def test_any_cells(tmp_path_factory, rows, changes):
    rows = [list(row) for row in rows]
    for row, column, text in changes:
        rows[row % len(rows)][column % len(rows[0])] = text
    loads_or_is_refused(tmp_path_factory.getbasetemp(), table(rows).encode())
