"""The Word redline: accepting its changes gives the second draft, and rejecting them gives the first."""

import copy
import io
import os
import posixpath
import random
import re
import shutil
import subprocess
import textwrap
import time
import zipfile
from collections import Counter
from pathlib import Path
from xml.sax.saxutils import escape

import docx
import pytest
from conftest import require
from lxml import etree
from rendering import FORMATS, Block, mutated, render, treaty_blocks

import jurigraph
from jurigraph.errors import InputError
from jurigraph.ingest.documents import read_text, read_treaty
from jurigraph.ingest.treaties.records import Article, Sentence, Treaty
from jurigraph.ingest.word.numbering import Numbering
from jurigraph.ingest.word.styles import Styles
from jurigraph.treaties.reports.redline import Draft, Remark, redline

CASES = Path(__file__).parent / "cases"
MAIN = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
W = f"{{{MAIN}}}"
NAMESPACES = f'xmlns:w="{MAIN}" xmlns:r="{RELATED}" xmlns:v="urn:schemas-microsoft-com:vml"'
ROOTS = {"header": "hdr", "footer": "ftr", "fontTable": "fonts"}
NO_TREATY = Treaty("draft", "draft", [])


class WordFile:
    """A reader of Word files that shares nothing with the redline but the counting of automatic numbers."""

    def __init__(self, data):
        archive = zipfile.ZipFile(io.BytesIO(data))
        assert len(set(archive.namelist())) == len(archive.namelist())
        self.members = {name: archive.read(name) for name in archive.namelist()}
        self.roots = {name: etree.fromstring(xml) for name, xml in self.members.items() if name.endswith(".xml")}
        (self.document,) = (root for root in self.roots.values() if root.tag == f"{W}document")

    def part(self, tag):
        return self.roots.get(f"word/{tag}.xml", etree.Element("absent"))

    def target(self, node, link_id):
        name = next(name for name, root in self.roots.items() if root is node.getroottree().getroot())
        listing = etree.fromstring(self.members[f"word/_rels/{posixpath.basename(name)}.rels"])
        (relation,) = listing.findall(f"*[@Id='{link_id}']")
        return relation.get("Target") if relation.get("TargetMode") else f"word/{relation.get('Target')}"

    def resolve(self, gone):
        """Accept all changes (`gone` is "del") or reject all ("ins")."""
        for root in self.roots.values():
            for node in root.xpath(f"//w:tr[w:trPr/w:{gone}] | //w:{gone}[*]", namespaces={"w": MAIN}):
                node.getparent().remove(node)
            for table in root.xpath("//w:tbl[not(w:tr)]", namespaces={"w": MAIN}):
                table.getparent().remove(table)
            for paragraph in root.xpath(f"//w:p[w:pPr/w:rPr/w:{gone}]", namespaces={"w": MAIN}):
                following, content = paragraph.getnext(), paragraph[1:]
                if following is not None and following.tag == f"{W}p":
                    start = len(following.findall(f"{W}pPr"))
                    following[start:start] = content
                else:
                    assert not list(paragraph.iter(f"{W}t", f"{W}delText"))
                paragraph.getparent().remove(paragraph)
            for change in list(root.iter(f"{W}pPrChange", f"{W}rPrChange")):
                properties = change.getparent()
                properties[:] = [*(change[0] if gone == "ins" else properties[:-1])]
            etree.strip_tags(root, f"{W}ins", f"{W}del")
        return self

    def saved(self):
        """A resolved file's bytes, without the notes whose marks have gone."""
        for kind in ("footnote", "endnote"):
            marked = {mark.get(f"{W}id") for mark in self.document.iter(f"{W}{kind}Reference")}
            self.part(f"{kind}s")[:] = [note for note in self.part(f"{kind}s") if note.get(f"{W}id") in marked]
        with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
            for name, data in self.members.items():
                xml = etree.tostring(self.roots[name]) if name in self.roots else data
                archive.writestr(name, xml.replace(b"w:delText", b"w:t"))
        return file.getvalue()

    def text(self):
        """All that prints, with its lists' numbers, some formatting, and where its links lead."""
        self.styles = Styles(self.part("styles"))
        self.numbering = Numbering(self.part("numbering"), self.styles)
        page_parts = {
            (each.tag, each.get(f"{W}type")): self._blocks(self.roots[self.target(each, each.get(f"{{{RELATED}}}id"))])
            for each in self.document.iter(f"{W}headerReference", f"{W}footerReference")
        }
        return self._blocks(self.document.find(f"{W}body")) + sorted(filter(None, page_parts.values()))

    def _blocks(self, parent):
        blocks = []
        for node in parent.iterchildren(f"{W}p", f"{W}tbl"):
            if node.tag == f"{W}tbl":
                blocks += [[self._blocks(cell) for cell in row.findall(f"{W}tc")] for row in node.findall(f"{W}tr")]
            elif line := self.numbering.next_label(node) + self._inline(node, node):
                blocks.append(line)
        return blocks

    def _inline(self, node, paragraph):
        tag = etree.QName(node).localname
        if tag in ("t", "delText", "instrText", "delInstrText"):
            run, text = node.getparent(), node.text or ""
            marks = "*" * len(run.findall(f"{W}rPr/{W}b")) + "~" * self.styles.is_struck(run, paragraph)
            marks += "?" * self.styles.is_hidden(run, paragraph)
            return "".join(marks + character for character in text)
        if tag in ("footnoteReference", "endnoteReference"):
            (note,) = self.part(tag.replace("Reference", "s")).findall(f"*[@{W}id='{node.get(f'{W}id')}']")
            return f"{tag}{self._blocks(note)}"
        if tag == "txbxContent":
            return f"box{self._blocks(node)}"
        if tag == "blip":
            return repr(self.members[self.target(node, node.get(f"{{{RELATED}}}embed"))])
        inner = "".join(self._inline(each, paragraph) for each in node)
        if tag == "hyperlink":
            return "".join(self.target(node, node.get(f"{{{RELATED}}}id")) + character for character in inner)
        return node.get(f"{W}fldCharType", inner)

    def marked(self):
        """The body's paragraphs with [-deletions-] and {+insertions+}."""

        def shown(node):
            text = "".join(each.text for each in node.iter(f"{W}t", f"{W}delText"))
            return {f"{W}del": f"[-{text}-]", f"{W}ins": f"{{+{text}+}}"}.get(node.tag, text)

        lines = ["".join(map(shown, paragraph)) for paragraph in self.document.iter(f"{W}p")]
        return [line.replace("-][-", "").replace("+}{+", "") for line in lines]

    def comments(self):
        """Each comment's text, the text it is anchored at, and the number of that paragraph."""
        found, opened = {}, set()
        for number, paragraph in enumerate(self.document.iter(f"{W}p")):
            for node in paragraph.iter():
                key = node.get(f"{W}id")
                if node.tag == f"{W}commentRangeStart":
                    opened.add(key)
                    found[key] = ["", number]
                elif node.tag == f"{W}commentRangeEnd":
                    opened.remove(key)
                elif node.tag in (f"{W}t", f"{W}delText", f"{W}footnoteReference"):
                    for each in opened:
                        found[each][0] += node.text or "^"
        assert not opened
        assert sorted(found) == sorted(each.get(f"{W}id") for each in self.document.iter(f"{W}commentReference"))
        return [("".join(each.itertext()), *found[each.get(f"{W}id")]) for each in self.part("comments")]


def check_package(file):
    """Each part has a content type that fits its root, and each reference leads to a part."""
    types = {each.get("PartName"): each.get("ContentType") for each in file.roots["[Content_Types].xml"]}
    for name, data in file.members.items():
        if name.endswith(".rels"):
            relations = etree.fromstring(data)
            assert len({each.get("Id") for each in relations}) == len(relations)
            for target in relations.xpath("*[not(@TargetMode)]/@Target"):
                assert posixpath.normpath(posixpath.join(name, "../..", target)) in file.members
        else:
            assert name == "[Content_Types].xml" or types[f"/{name}"]
    for name, root in file.roots.items():
        if root.tag.startswith(W) and "wordprocessingml" in types[f"/{name}"]:
            kind = types[f"/{name}"].removesuffix("+xml").removesuffix(".main").rpartition(".")[2]
            assert root.tag == W + ROOTS.get(kind, kind)
            assert all(file.target(root, link_id) for link_id in root.xpath("//@r:*", namespaces={"r": RELATED}))


def check_structure(file):
    """What makes Word ask to repair a file."""
    check_package(file)
    annotations = [W + name for name in ("ins", "del", "pPrChange", "rPrChange", "bookmarkStart", "comment")]
    nodes = [node for root in file.roots.values() for node in root.iter(*annotations)]
    assert len({int(node.get(f"{W}id")) for node in nodes}) == len(nodes)
    assert {node.get(f"{W}author") for node in nodes} <= {"jurigraph", None}
    faults = (
        "//w:del/w:r/w:t | //w:del/w:r/w:instrText | //w:delText[not(../parent::w:del)] | //w:pPr[parent::w:p][preceding-sibling::*]"
        " | //w:pPrChange[following-sibling::*] | //w:rPrChange[following-sibling::*] | //w:tc[not(*[last()][self::w:p])]"
        " | //w:pPr/w:rPr/*[self::w:ins or self::w:del][preceding-sibling::*] | //w:abstractNum[preceding-sibling::w:num]"
    )
    assert not [fault for root in file.roots.values() for fault in root.xpath(faults, namespaces={"w": MAIN})]


def word_draft(data):
    return Draft(NO_TREATY, data, ".docx")


def checked_redline(a, b, remarks=()):
    made = redline(word_draft(a), word_draft(b), remarks)
    check_structure(WordFile(made))
    assert WordFile(made).resolve("del").text() == WordFile(b).text()
    assert WordFile(made).resolve("ins").text() == WordFile(a).text()
    return WordFile(made)


def word_file(body, **parts):
    """A small Word file. Each part is given by its name and the XML inside its root."""
    roots = {"document": f"<w:body>{body}</w:body>", **parts}
    kind = "application/vnd.openxmlformats-officedocument.wordprocessingml"
    listing = '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">{}</Relationships>'
    relation = f'<Relationship Id="{{0}}" Type="{RELATED}/{{0}}" Target="{{1}}.xml"/>'
    types = "".join(
        f'<Override PartName="/word/{name}.xml" ContentType="{kind}.{name.replace("document", "document.main")}+xml"/>'
        for name in roots
    )
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr(
            "[Content_Types].xml",
            '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
            f'<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{types}</Types>',
        )
        archive.writestr("_rels/.rels", listing.format(relation.format("officeDocument", "word/document")))
        archive.writestr("word/_rels/document.xml.rels", listing.format("".join(relation.format(n, n) for n in parts)))
        for name, content in roots.items():
            tag = ROOTS.get(name, name)
            archive.writestr(f"word/{name}.xml", f"<w:{tag} {NAMESPACES}>{content}</w:{tag}>")
    return file.getvalue()


def r(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{escape(text)}</w:t></w:r>'


def p(*content, properties=""):
    return (
        f"<w:p><w:pPr>{properties}</w:pPr>{''.join(each if each[:3] == '<w:' else r(each) for each in content)}</w:p>"
    )


def table(rows):
    grid = '<w:gridCol w:w="2500"/>' * max(map(len, rows))
    cells = ("".join(f"<w:tc>{cell}</w:tc>" for cell in row) for row in rows)
    return f"<w:tbl><w:tblPr/><w:tblGrid>{grid}</w:tblGrid>{''.join(f'<w:tr>{row}</w:tr>' for row in cells)}</w:tbl>"


def field(instruction, result):
    begin, separate, end = (f'<w:r><w:fldChar w:fldCharType="{kind}"/></w:r>' for kind in ("begin", "separate", "end"))
    return f"{begin}<w:r><w:instrText>{instruction}</w:instrText></w:r>{separate}{r(result)}{end}"


def numbered(list_id, level=0):
    return f'<w:numPr><w:ilvl w:val="{level}"/><w:numId w:val="{list_id}"/></w:numPr>'


def lists(*forms):
    level = '<w:lvl w:ilvl="{0}"><w:start w:val="1"/><w:numFmt w:val="{1}"/><w:lvlText w:val="%{2}."/></w:lvl>'
    return "".join(
        f'<w:abstractNum w:abstractNumId="{n}">{level.format(0, form, 1)}{level.format(1, "lowerLetter", 2)}</w:abstractNum>'
        for n, form in enumerate(forms, 1)
    ) + "".join(f'<w:num w:numId="{n}"><w:abstractNumId w:val="{n}"/></w:num>' for n, _ in enumerate(forms, 1))


class RandomDraft:
    """Blocks: a paragraph is a dict, a table a list of rows of cells of blocks. A word is a pair of a kind and its content."""

    WORDS = "each Party shall not may the of to investor investments territory law and or any all fair treatment 90 1,000 days, claim. <&> State's (a)".split()

    def __init__(self, chance):
        self.chance = chance
        self.blocks = [self.block() for _ in range(chance.randint(1, 8))]
        self.header = [self.paragraph(True)] if chance.random() < 0.3 else []
        self.forms = ["decimal", "upperRoman"]

    def word(self, is_inner):
        kind = self.chance.choices(
            ["", "b", "strike", "vanish", "field", "footnote", "endnote", "box"], [70, 4, *[1] * 6]
        )[0]
        if kind in ("footnote", "endnote", "box"):
            return (
                ("", "note") if is_inner else (kind, [self.paragraph(True) for _ in range(self.chance.randint(1, 2))])
            )
        return kind, self.chance.choice(self.WORDS)

    def paragraph(self, is_inner=False):
        words = [self.word(is_inner) for _ in range(self.chance.choice([0, 1, 4, 12, 25]))]
        return {"words": words, "list": "" if is_inner or not words else self.list_place()}

    def list_place(self):
        return self.chance.choice(["", "", numbered(1), numbered(1, 1), numbered(2)])

    def row(self, width):
        return [[self.paragraph()] for _ in range(width)]

    def block(self):
        width = self.chance.randint(1, 3)
        return (
            [self.row(width) for _ in range(self.chance.randint(1, 3))]
            if self.chance.random() < 0.2
            else self.paragraph()
        )

    def edit(self, blocks, is_inner=False):
        chance = self.chance
        at = chance.choice([0, len(blocks) - 1, chance.randrange(len(blocks))])
        block, action = (
            blocks[at],
            chance.choice(["insert", "delete", "move", "split", "merge", "list", *["inside"] * 6]),
        )
        if action == "insert":
            blocks.insert(at + chance.randint(0, 1), self.paragraph(True) if is_inner else self.block())
        elif action == "delete" and blocks[1:]:
            del blocks[at]
        elif action == "move":
            blocks.insert(chance.randrange(len(blocks)), blocks.pop(at))
        elif isinstance(block, list):
            self.edit_table(block)
        elif action == "split":
            cut = chance.randint(0, len(block["words"]))
            blocks[at : at + 1] = [
                {**block, "words": block["words"][:cut]},
                {"list": "", "words": block["words"][cut:]},
            ]
        elif action == "merge" and at and isinstance(blocks[at - 1], dict):
            blocks[at - 1]["words"] += blocks.pop(at)["words"]
        elif action == "list" and not is_inner:
            block["list"] = self.list_place()
        elif (inner := [each for _, each in block["words"] if isinstance(each, list)]) and chance.random() < 0.5:
            self.edit(chance.choice(inner), True)
        else:
            start = chance.randint(0, len(block["words"]))
            block["words"][start : start + chance.randint(0, 3)] = [
                self.word(is_inner) for _ in range(chance.randint(0, 3))
            ]

    def edit_table(self, rows):
        at, action = (
            self.chance.randrange(len(rows)),
            self.chance.choice(["insert", "delete", "column", "cell", "cell"]),
        )
        if action == "insert":
            rows.insert(at + self.chance.randint(0, 1), self.row(len(rows[0])))
        elif action == "delete" and rows[1:]:
            del rows[at]
        elif action == "column":
            for row in rows[at:]:
                row += self.row(1)
        else:
            self.edit(self.chance.choice(rows[at]))

    def edited(self):
        other = copy.deepcopy(self)
        for _ in range(other.chance.randint(1, 6)):
            other.edit(other.blocks)
        if other.chance.random() < 0.3:
            other.header = other.header or [other.paragraph(True)]
            other.edit(other.header, True)
        other.forms = other.chance.choice([self.forms, self.forms, self.forms[::-1], ["decimal", "lowerRoman"]])
        return other

    def file(self):
        notes = {"footnote": [], "endnote": []}

        def word(kind, content):
            if kind in notes:
                notes[kind].append(f'<w:{kind} w:id="{len(notes[kind]) + 1}">{story(content)}</w:{kind}>')
                return f'<w:r><w:{kind}Reference w:id="{len(notes[kind])}"/></w:r>'
            if kind == "box":
                return f"<w:r><w:pict><v:shape><v:textbox><w:txbxContent>{story(content)}</w:txbxContent></v:textbox></v:shape></w:pict></w:r>"
            return field("ADDIN citation", content) if kind == "field" else r(f"{content} ", kind and f"<w:{kind}/>")

        def story(blocks):
            return "".join(
                table([[story(cell) for cell in row] for row in block])
                if isinstance(block, list)
                else p(*(word(*each) for each in block["words"]), properties=block["list"])
                for block in blocks
            ) + p() * isinstance(blocks[-1], list)

        body = story(self.blocks)
        parts = {f"{kind}s": "".join(each) for kind, each in notes.items() if each}
        if self.header:
            body += '<w:sectPr><w:headerReference w:type="default" r:id="header"/></w:sectPr>'
            parts["header"] = story(self.header)
        return word_file(body, numbering=lists(*self.forms), **parts)


def test_random_edits_are_accepted_to_b_and_rejected_to_a():
    for seed in range(120):
        draft = RandomDraft(random.Random(seed))
        checked_redline(draft.file(), draft.edited().file())


def test_unrelated_random_drafts():
    for seed in range(20):
        checked_redline(*(RandomDraft(random.Random(seed + side)).file() for side in (0, 1000)))


def test_a_draft_against_itself_has_no_changes():
    for seed in range(10):
        file = RandomDraft(random.Random(seed)).file()
        assert not any(b"jurigraph" in xml for xml in checked_redline(file, file).members.values())


PAIRS = [
    ("ours", "theirs"),
    ("parts_a", "parts_b"),
    ("strike-a", "strike-b"),
    ("table-a", "table-b"),
    ("table-a", "ours"),
]


@pytest.mark.parametrize("names", PAIRS + [pair[::-1] for pair in PAIRS])
def test_the_drafts(names, write):
    a, b = (CASES / "drafts" / f"{name}.docx" for name in names)
    checked_redline(a.read_bytes(), b.read_bytes())
    made = redline(Draft.of(read_treaty(a), a), Draft.of(read_treaty(b), b), [])
    assert read_text(write("redline.docx", made)) == read_text(b)


@pytest.mark.parametrize("path", sorted(CASES.glob("*/*.docx")), ids=lambda path: path.stem)
def test_our_reader_reads_each_draft_back(path, write):
    for other in (CASES / "word" / "no-restart.docx", CASES / "drafts" / "ours.docx"):
        for a, b in ((path, other), (other, path)):
            made = redline(Draft.of(NO_TREATY, a), Draft.of(NO_TREATY, b), [])
            check_structure(WordFile(made))
            assert read_text(write("redline.docx", made)) == read_text(b)
            assert read_text(write("rejected.docx", WordFile(made).resolve("ins").saved())) == read_text(a)


@pytest.mark.parametrize(
    ("a", "b", "marked"),
    [
        (["A Party shall pay 1,000.50 euros."], ["A Party may pay 1,000.75 euros."], ["A Party [-shall-]{+may+} pay [-1,000.50-]{+1,000.75+} euros."]),
        (["It applies to investors."], ["It applies to investments."], ["It applies to [-investors-]{+investments+}."]),
        (["A Party shall pay."], ["A Party shall not pay."], ["A Party shall {+not +}pay."]),
        (["Within thirty (30) days."], ["Within sixty (60) days."], ["Within [-thirty (30-]{+sixty (60+}) days."]),
        (
            ["Each Party shall admit capital flows of the other side under local law."],
            ["Each Party shall encourage nationals of the partner State to invest."],
            ["Each Party shall [-admit capital flows of the other side under local law-]{+encourage nationals of the partner State to invest+}."],
        ),
        (["A Party shall pay. It may appeal."], ["A Party shall pay.", "It may appeal."], ["A Party shall pay.[- -]", "It may appeal."]),
        (["Scope", "A Party shall pay."], ["Scope", "Nothing is owed in war.", "A Party shall pay."], ["Scope", "{+Nothing is owed in war.+}", "A Party shall pay."]),
    ],
)  # fmt: skip
def test_changes_are_marked_as_a_lawyer_would(a, b, marked):
    assert checked_redline(*(word_file("".join(map(p, lines))) for lines in (a, b))).marked() == marked


@pytest.mark.parametrize("effect", ["strike", "dstrike", "vanish"])
def test_striking_or_hiding_a_word_is_a_change(effect):
    def styled(setting):
        style = f'<w:style w:type="character" w:styleId="S"><w:name w:val="S"/><w:rPr>{setting}</w:rPr></w:style>'
        return word_file(p("It shall ", r("not", '<w:rStyle w:val="S"/>'), " pay."), styles=style)

    for changed in (word_file(p("It shall ", r("not", f"<w:{effect}/>"), " pay.")), styled(f"<w:{effect}/>")):
        assert checked_redline(styled(""), changed).marked() == ["It shall [-not-]{+not+} pay."]


def test_an_inserted_item_leaves_the_other_items_unmarked():
    a = word_file(
        p("Scope", properties=numbered(1)) + p("Transfers", properties=numbered(1)), numbering=lists("decimal")
    )
    items = "".join(p(text, properties=numbered(2)) for text in ("Scope", "Treatment", "Transfers"))
    file = checked_redline(a, word_file(items, numbering=lists("upperRoman", "decimal")))
    assert file.marked() == ["Scope", "{+Treatment+}", "Transfers"]
    assert not list(file.document.iter(f"{W}pPrChange"))


def test_a_style_that_numbers_differently_is_carried_over():
    style = (
        f'<w:style w:type="paragraph" w:styleId="H"><w:name w:val="heading 1"/><w:pPr>{numbered(1)}</w:pPr></w:style>'
    )
    body = p("Scope", properties='<w:pStyle w:val="H"/>')
    file = checked_redline(
        *(word_file(body, styles=style, numbering=lists(form)) for form in ("decimal", "upperRoman"))
    )
    assert file.resolve("del").text() == ["I. Scope"]


def illustrated(colour, address, days):
    document = docx.Document()
    document.sections[0].footer.paragraphs[0].text = f"Draft of {days} May"
    document.add_heading("Article 1 Scope")
    paragraph = document.add_paragraph(f"A Party shall pay within {days} days, as published ", "List Number")
    document.add_comment(paragraph.runs, f"Our fallback is {days} days.", author="Counsel")
    link_id = document.part.relate_to(address, f"{RELATED}/hyperlink", is_external=True)
    paragraph._p.append(etree.fromstring(f'<w:hyperlink {NAMESPACES} r:id="{link_id}">{r("here")}</w:hyperlink>'))
    one_pixel = f"474946383961 0100 0100 800000 {colour} 000000 2c 00000000 0100 0100 00 02024401003b"
    document.add_picture(io.BytesIO(bytes.fromhex(one_pixel)))
    document.add_paragraph("Signed", document.styles.add_style(colour, docx.enum.style.WD_STYLE_TYPE.PARAGRAPH))
    document.save(file := io.BytesIO())
    return file.getvalue()


def test_pictures_links_styles_and_footers_are_carried_over_and_old_comments_are_not():
    a, b = illustrated("ff0000", "https://example.org/a", 30), illustrated("0000ff", "https://example.org/b", 10)
    file = checked_redline(
        a, b, [Remark("Shorter.", None, None, None, "A Party shall pay within 10 days", (25, 27), "1")]
    )
    assert file.comments() == [("Shorter.", "10", 1)]
    assert {"ff0000", "0000ff"} <= {style.get(f"{W}styleId") for style in file.part("styles")}
    assert not any(b"fallback" in data for data in file.members.values())


def test_tracked_changes_in_a_draft_are_taken_as_accepted():
    for seed in range(10):
        draft = RandomDraft(random.Random(seed))
        later = draft.edited().file()
        tracked = redline(word_draft(draft.file()), word_draft(later), [])
        again = redline(word_draft(tracked), word_draft(later), [])
        assert WordFile(again).resolve("ins").text() == WordFile(later).text()


def test_content_controls_simple_fields_and_bookmarks():
    def draft(number):
        reference = f'<w:fldSimple w:instr="REF scope">{r(number)}</w:fldSimple>'
        marked = f'<w:bookmarkStart w:id="0" w:name="scope"/>{p("Scope")}<w:bookmarkEnd w:id="0"/>'
        return word_draft(
            word_file(f"{marked}<w:sdt><w:sdtPr/><w:sdtContent>{p('See Article ', reference)}</w:sdtContent></w:sdt>")
        )

    file = WordFile(redline(draft("3"), draft("4"), []))
    check_structure(file)
    assert file.marked() == ["Scope", "See Article [-3-]{+4+}"]
    assert [len(list(file.document.iter(f"{W}bookmark{end}"))) for end in ("Start", "End")] == [1, 1]


def test_a_draft_that_hides_or_locks_its_changes_gives_a_redline_that_does_not():
    settings = '<w:zoom w:percent="90"/><w:revisionView w:markup="0"/><w:documentProtection w:edit="trackedChanges" w:enforcement="1"/>'
    file = checked_redline(word_file(p("Scope"), settings=settings), word_file(p("Terms")))
    assert [each.tag for each in file.part("settings")] == [f"{W}zoom"]


def test_an_embedded_file_is_refused_rather_than_dropped():
    with pytest.raises(InputError, match=r"draft\.docx: .* save it again"):
        redline(word_draft(word_file(p("Scope"))), word_draft(word_file('<w:altChunk r:id="x"/>')), [])


def test_a_damaged_part_is_reported():
    file = word_file(p("Scope"), footer=p("Draft of May"))
    with pytest.raises(InputError, match=r"draft\.docx: .* damaged .*footer"):
        redline(word_draft(file), word_draft(file.replace(b"of May", b"of Nay")), [])


def recorded(*articles):
    return Treaty(
        "t", "Treaty", [Article(str(n), None, list(map(Sentence, each))) for n, each in enumerate(articles, 1)]
    )


def remark(a, b, words_a, words_b, article="1"):
    spans = [
        text and (text.index(words), text.index(words) + len(words)) for text, words in ((a, words_a), (b, words_b))
    ]
    return Remark("Why.", a, spans[0], a and article, b, spans[1], b and article)


def test_comments_stand_at_their_edits():
    def draft(title, verb, negation, days, noted):
        body = (
            p(title, properties=numbered(1))
            + p(f"(a) A Party  {verb} pay", '<w:r><w:footnoteReference w:id="1"/></w:r>', " at once.")
            + p("It does ", r("not ", negation), "apply to ﬁnes.")
            + table([[p("Waiting period"), p(days)]])
            + p()
        )
        return word_file(body, numbering=lists("decimal"), footnotes=f'<w:footnote w:id="1">{p(noted)}</w:footnote>')

    remarks = [
        remark("Article 1 Treatment of investors", "Article 1 Treatment of investments", "investors", "investments"),
        remark("A Party shall pay at once.", "A Party may pay at once.", "shall", "may"),
        remark("Save for taxes.", "Save for duties.", "taxes", "duties"),
        remark("It does not apply to fines.", "It does [struck out: not] apply to fines.", "not", "[struck out: not]"),
        remark("Waiting period | 90", "Waiting period | 180", "90", "180"),
        remark(None, "Words that stand nowhere.", "", "nowhere"),
    ]
    a = draft("Treatment of investors", "shall", "", "90", "Save for taxes.")
    b = draft("Treatment of investments", "may", "<w:strike/>", "180", "Save for duties.")
    assert [anchor[1:] for anchor in checked_redline(a, b, remarks).comments()] == [
        ("investorsinvestments", 0), ("shallmay", 1), ("^", 1), ("not not", 2), ("90180", 4), ("Treatment of", 0),
    ]  # fmt: skip


def test_comments_tell_recurring_sentences_apart():
    same, other = "A Party shall pay.", "A Party shall not pay."
    a, b = recorded([same], [same, same, same], [same]), recorded([same], [same, other, other], ["None of it."])
    negated = Remark("Negated.", same, (14, 14), "2", other, (14, 18), "2")
    file = WordFile(redline(Draft(a), Draft(b), [negated, negated, Remark("Gone.", same, None, "3", None, None, None)]))
    assert file.marked()[3] == "A Party shall pay. A Party shall {+not +}pay. A Party shall {+not +}pay."
    assert [anchor[1:] for anchor in file.comments()] == [("not", 3), ("not", 3), ("A Party shall payNone of it.", 5)]
    starts = list(file.document.iter(f"{W}commentRangeStart"))
    assert starts[0].getnext() is not starts[1]


def test_a_record_is_laid_out_with_its_headings_enumerators_and_notes_and_its_name_in_the_header():
    sentences = [
        ("It covers:", "1"),
        ("shares;", "1(a)"),
        ("bonds.", "1(b)"),
        ("It ends.", "2(a)"),
        ("So be it.", "2(a)"),
        ("Or not.", "2(a), footnote 1"),
        ("It lasts.", "2(b)"),
    ]
    treaty = Treaty(
        "t", "Treaty", [Article("1", "Scope", [Sentence(*each) for each in sentences], chapter="I: General")]
    )
    assert WordFile(redline(Draft(treaty), Draft(treaty), [])).text() == [
        "Chapter I: General", "Article 1 Scope", "1. It covers:", "(a) shares;", "(b) bonds.",
        "2. (a) It ends. So be it.footnoteReference[' Or not.']", "(b) It lasts.", ["Treaty"],
    ]  # fmt: skip


@pytest.mark.parametrize("names", [("closing_a.md", "closing_b.md"), ("move_a.md", "move_b.md")])
def test_two_texts_are_set_as_their_lines_even_once_deleted(names, write):
    paths = [write(name, (CASES / "drafts" / name).read_bytes()) for name in names]
    drafts = [Draft.of(read_treaty(path), path) for path in paths]
    lines = [read_text(path).split("\n") for path in paths]
    for path in paths:
        path.unlink()
    made = redline(*drafts, [])
    assert [WordFile(made).resolve(gone).text() for gone in ("ins", "del")] == lines


def is_only_filed_elsewhere(row):
    """XML's tags say where a preamble or an annex starts. In a Word file the reader must tell that from the words."""
    places = {"Preamble", "Annex", "Annex 1: Reserved Sectors"}
    is_moved = all(edit["reason"].startswith("moved to") for edit in row["edits"])
    return row["a"] == row["b"] and row["article_a"] in places and is_moved


def check_reads_back(a, b, write):
    """Compared with its draft, the redline has only identical rows: as it is for `b`, and rejected for `a`."""
    comparison = jurigraph.compare(a, b)
    assert len(comparison.changes)
    made = comparison.to_docx()
    check_structure(WordFile(made))
    for draft, resolved in ((a, WordFile(made).resolve("ins").saved()), (b, made)):
        changes = jurigraph.compare(draft, write("resolved.docx", resolved)).changes.to_dicts()
        assert [row for row in changes if not (draft.suffix == ".xml" and is_only_filed_elsewhere(row))] == []
    return WordFile(made)


def noted_blocks(carrier, ceiling):
    """A short treaty with two footnotes and a table. The second note is on the paragraph numbered `carrier`."""
    rules = ["1. Each Party shall admit investments.", "2. Each Party shall permit transfers."]
    note = "This does not apply to taxes. Nor does it apply to subsidies."
    return [
        Block("paragraph", ("The Parties have agreed as follows:",)),
        Block("article", ("1", "Scope")),
        Block("paragraph", ("This Agreement applies to all investments.", f"Those above {ceiling} euros count.")),
        Block("article", ("2", "Treatment")),
        *(Block("paragraph", (rule, note) if n == carrier else (rule,)) for n, rule in enumerate(rules, 1)),
        Block("annex", ("1", "Reserved Sectors")),
        *(Block("row", row) for row in [("Sector", "Days", "Ceiling"), ("Mining", "90", ceiling)]),
    ]


NOT_WORD = [(form, form) for form in FORMATS if form != "docx"] + [("md", "html")]


@pytest.mark.parametrize("forms", NOT_WORD, ids="-".join)
def test_drafts_that_are_not_word_are_read_back_from_their_redline(forms, tmp_path, write):
    a, b = (
        render(noted_blocks(1, "49"), tmp_path, forms[0], "a"),
        render(noted_blocks(2, "25"), tmp_path, forms[1], "b"),
    )
    file = check_reads_back(a, b, write)
    if forms[0] in ("md", "html", "pdf", "edit.xml"):  # the others have no markup for notes
        marks = file.document.iter(f"{W}footnoteReference")
        assert [etree.QName(mark.getparent().getparent()).localname for mark in marks] == ["p", "del", "ins"]
    if forms[0] != "pdf":  # whose cells are only words on a line
        assert len(file.document.findall(f".//{W}tr")) == 2
        assert [["Mining"], ["90"], ["25"]] in file.resolve("del").text()


@pytest.mark.parametrize("forms", NOT_WORD, ids="-".join)
def test_a_real_treaty_that_is_not_word_is_read_back_from_its_redline(forms, data, tmp_path, write):
    blocks = treaty_blocks(data / "treaties/edit/t1983-11-haiti-united-states-of-america-bit-1983.xml")
    annex = next(index for index, block in enumerate(blocks) if block.kind == "annex")
    old = new = blocks[:60] + blocks[annex:]
    chance = random.Random(0)
    for _ in range(12):
        new, _ = mutated(new, chance, ("paragraph", "row"))
    check_reads_back(render(old, tmp_path, forms[0], "a"), render(new, tmp_path, forms[1], "b"), write)


def test_marks_keep_their_places_in_headings_sentences_and_cells(write):
    text = "# Article 1 Scope[^1]\n\nIt covers shares{} and bonds{} alike.\n\n| Sector | Limit |\n|-|-|\n| Mining[^3] | |\n"
    notes = "\n[^1]: And purpose.\n\n[^2]: If listed.\n\n[^3]: Not coal."
    a, b = write("a.md", text.format("[^2]", "") + notes), write("b.md", text.format("", "[^2]") + notes)
    made = jurigraph.compare(a, b).to_docx()
    listed = "footnoteReference[' If listed.']"
    for gone, marks in (("ins", (listed, "")), ("del", ("", listed))):
        assert WordFile(made).resolve(gone).text() == [
            "Article 1 ScopefootnoteReference[' And purpose.']",
            "It covers shares{} and bonds{} alike.".format(*marks),
            [["Sector"], ["Limit"]],
            [["MiningfootnoteReference[' Not coal.']"], []],
        ]


def test_the_margins_of_another_format_are_no_change(write):
    word = CASES / "drafts" / "ours.docx"
    lines = [part for line in read_text(word).split("\n")[1:] for part in textwrap.wrap(line, 70)]
    text = write("ours.txt", "\n".join([read_treaty(word).name, *lines]).replace("Geneva", "Paris"))
    file = WordFile(redline(*(Draft.of(read_treaty(path), path) for path in (word, text)), []))
    check_structure(file)
    assert [line for line in file.marked() if "[-" in line or "{+" in line] == [
        "5. The seat of the arbitration shall be [-Geneva-]{+Paris+}."
    ]


def test_markup_and_control_characters_stay_text():
    text = 'Pay </w:t> & "more"\x07\uffff\u2029\ufffc now.'
    file = WordFile(
        redline(
            Draft(recorded(["Pay now."])), Draft(recorded([text])), [Remark(text, None, None, None, text, None, "1")]
        )
    )
    shown = 'Pay </w:t> & "more"␇\ufffd\u2029\ufffc now.'
    assert file.comments()[0][0] == shown
    assert file.resolve("del").text()[1] == shown


def items(verb, numbers):
    return [f"goods of heading {n} {verb} enter the territory of the other Party free of duty;" for n in numbers]


def test_thousands_of_near_identical_items_with_automatic_numbers():
    def draft(lines):
        file = word_file("".join(p(line, properties=numbered(1)) for line in lines), numbering=lists("decimal"))
        return Draft(recorded([f"{n}. {line}" for n, line in enumerate(lines, 1)]), file, ".docx")

    a, b = draft(items("shall", range(8000))), draft(items("may", range(100, 8100)))
    pairs = zip(a.treaty.articles[0].sentences[100::4], b.treaty.articles[0].sentences[::4], strict=False)
    remarks = [remark(old.text, new.text, "shall", "may") for old, new in pairs]
    started = time.process_time()
    file = WordFile(redline(a, b, remarks))
    assert time.process_time() - started < 20  # about 5 s; quadratic work would take minutes
    assert file.comments() == [("Why.", "shallmay", number) for number in range(100, 8000, 4)]
    assert file.marked()[100:7999] == items("[-shall-]{+may+}", range(100, 7999))


def test_a_long_list_without_enumerators_is_not_one_paragraph():
    lines = [f"Heading {number} is free of duty." for number in range(50)]
    assert WordFile(redline(Draft(recorded(lines)), Draft(recorded(lines)), [])).marked()[1:] == lines


def negotiated(lines, chance):
    """The lines with some replaced, dropped, moved, split or reworded."""
    lines = list(lines)
    for _ in range(25):
        words = lines.pop(at := chance.randrange(len(lines))).split()
        cut, others = chance.randrange(len(words)), chance.choice(lines).split()
        reworded = [*words[:cut], *others[: chance.randint(0, 4)], *words[cut + chance.randint(0, 4) :]]
        at = chance.choice([at, at, at, chance.randrange(len(lines))])
        parts = chance.choice([[reworded], [reworded], [words[:cut], words[cut:]], [words, others], []])
        lines[at:at] = [" ".join(part) for part in parts if part]
    return lines


def test_real_treaties_edited_at_random(data, write):
    for path in sorted((data / "treaties/files/markdown").glob("*.md")):
        lines = read_text(path).split("\n")
        versions = lines, negotiated(lines, random.Random(path.name))
        checked_redline(*(word_file("".join(map(p, each))) for each in versions))
        texts = [write(f"{side}.txt", "\n".join(each)) for side, each in zip("ab", versions, strict=True)]
        made = redline(*(Draft.of(NO_TREATY, each) for each in texts), [])
        assert tuple(WordFile(made).resolve(gone).text() for gone in ("ins", "del")) == versions


def test_treaties_of_different_models(data):
    a = read_treaty(data / "treaties/files/markdown/BWBV0001097.md")
    b = read_treaty(data / "treaties/edit/t1983-11-haiti-united-states-of-america-bit-1983.xml")
    remarks = [
        Remark(each.text, None, None, None, each.text, None, article.label)
        for article in b.articles
        for each in article.sentences
    ]
    made = redline(Draft(a), Draft(b), remarks)
    for gone, treaty in (("ins", a), ("del", b)):
        assert WordFile(made).resolve(gone).text() == WordFile(redline(Draft(treaty), Draft(treaty), [])).text()
    assert all(anchor.endswith(comment[-1]) for comment, anchor, _ in WordFile(made).comments())


RESOLVING_MACRO = """
Sub Resolve
  Dim hidden(0) As New com.sun.star.beans.PropertyValue, format(0) As New com.sun.star.beans.PropertyValue
  hidden(0).Name = "Hidden" : hidden(0).Value = True
  format(0).Name = "FilterName" : format(0).Value = "MS Word 2007 XML"
  For Each job In Split(Environ("JOBS"), " ")
    address = Mid(job, 8)
    document = StarDesktop.loadComponentFromURL(address, "_blank", 0, hidden())
    command = ".uno:" & Left(job, 6) & "AllTrackedChanges"
    createUnoService("com.sun.star.frame.DispatchHelper").executeDispatch(document.CurrentController.Frame, command, "", 0, Array())
    document.storeToURL(address & "." & Left(job, 6) & ".docx", format())
    document.close(True)
  Next
End Sub
"""


def resolved_by_libreoffice(jobs, folder):
    """Each job is "Accept" or "Reject" and a Word file. Returns the files as LibreOffice then saves them."""
    require(shutil.which("soffice"), "LibreOffice Writer")
    soffice = ["soffice", f"-env:UserInstallation={(folder / 'profile').as_uri()}", "--headless"]
    subprocess.run([*soffice, "--terminate_after_init"], check=True, timeout=120)
    (folder / "profile/user/basic/Standard/Module1.xba").write_text(
        '<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"'
        f' script:language="StarBasic">{escape(RESOLVING_MACRO)}</script:module>'
    )
    listed, saved = [], []
    for number, (decision, data) in enumerate(jobs):
        (path := folder / f"{number}.docx").write_bytes(data)
        listed.append(f"{decision}:{path.as_uri()}")
        saved.append(folder / f"{path.name}.{decision}.docx")
    environment = os.environ | {"JOBS": " ".join(listed)}
    subprocess.run([*soffice, "macro:///Standard.Module1.Resolve"], env=environment, check=True, timeout=300)
    return saved


def annotated(verb, limit, titles, rows):
    marks = [f'<w:r><w:footnoteReference w:id="{number}"/></w:r>' for number in (1, 2)]
    body = "".join(p(title, properties=numbered(1)) for title in titles)
    body += table([[p(cell) for cell in row] for row in rows]) + p(f"A Party {verb} pay.", marks[0], " Now.", marks[1])
    notes = "".join(f'<w:footnote w:id="{number}">{p(f"{limit} {number} days.")}</w:footnote>' for number in (1, 2))
    return word_file(body, numbering=lists("decimal"), footnotes=notes)


def test_libreoffice_accepts_to_b_and_rejects_to_a(tmp_path):
    pairs = [[(CASES / "drafts" / f"{name}.docx").read_bytes() for name in names] for names in PAIRS[:4]]
    pairs.append(
        [
            annotated("shall", "Within", ["Scope", "Transfers", "Taxes"], [["Notice", "90"], ["Old duty", "none"]]),
            annotated("may", "After", ["Scope", "Fair treatment", "Transfers"], [["New", "row"], ["Notice", "180"]]),
        ]
    )
    jobs = []
    for a, b in pairs:
        made = redline(word_draft(a), word_draft(b), [remark("A Party shall pay.", "A Party may pay.", "shall", "may")])
        jobs += [("Reject", made), ("Reject", a), ("Accept", made), ("Accept", b)]
    saved = resolved_by_libreoffice(jobs, tmp_path)
    texts = list(map(read_text, saved))
    assert texts[::2] == texts[1::2]
    assert [WordFile(saved[job].read_bytes()).comments()[0][:2] for job in (-4, -2)] == [
        ("Why.", "shall"),
        ("Why.", "may"),
    ]


def test_libreoffice_resolves_a_real_treaty_from_each_format(data, tmp_path):
    def words(text):
        """Lower case only, as headings are worded anew. In no order, as a note may stand at the end."""
        return Counter(re.findall(r"\b[a-z]{4,}\b", text))

    chance = random.Random(0)
    old = new = treaty_blocks(data / "treaties/edit/t1983-11-haiti-united-states-of-america-bit-1983.xml")[:60]
    for _ in range(12):
        new, _ = mutated(new, chance)
    jobs = []
    for forms in [*zip(FORMATS, FORMATS, strict=True), ("docx", "pdf"), ("md", "docx")]:
        paths = render(old, tmp_path, forms[0], "a"), render(new, tmp_path, forms[1], "b")
        made = redline(*(Draft.of(read_treaty(path), path) for path in paths), [])
        jobs += [("Reject", made), ("Accept", made)]
    wanted = [words(" ".join(text for block in blocks for text in block.texts)) for blocks in (old, new)]
    assert wanted[0] != wanted[1]
    for number, path in enumerate(resolved_by_libreoffice(jobs, tmp_path)):
        assert words(read_text(path)) == wanted[number % 2], number
