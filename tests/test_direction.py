"""A sentence's verb gives its time a direction, and a question offers only what a person would."""

# ruff: noqa: E501 (a row of the table stays on one line)
import pytest
from notation import reading_of

from timereader import Conversation, read
from timereader._core.locale import Locale
from timereader._read.grammar.loading import languages
from timereader._read.parse.direction import direction_of
from timereader.parts import Weekday
from timereader.readers import Reading

AT = {"now": "2026-06-10T10:00:00-04:00", "zone": "America/New_York"}
PRESETS = ("careful", "booking", "history", "unattended")
NEXT_MONDAY, LAST_MONDAY = "2026-06-15", "2026-06-08"
EITHER_MONDAY = f"ask {LAST_MONDAY} or {NEXT_MONDAY}"
# Model-written. A plan, an event, a search and a plan that was made in the past, each about Monday.
MONDAYS = {
    "en": ("book a table on Monday", "I was charged on Monday", "can you show me Monday", "I paid for Monday"),
    "de": ("buche einen Tisch am Montag", "ich war am Montag da", "ich brauche die Zahlen vom Montag", "ich hatte für Montag reserviert"),
    "nl": ("reserveer een tafel op maandag", "ik was er op maandag", "ik wil de cijfers van maandag zien", "ik had op maandag afgesproken"),
    "es": ("resérvame una mesa el lunes", "estuve allí el lunes", "quiero ver las ventas del lunes", "reservé para el lunes"),
    "fr": ("réserve une table lundi", "j'étais là lundi", "je veux voir les ventes de lundi", "j'ai pris un billet pour lundi"),
    "it": ("prenota un tavolo lunedì", "ero lì lunedì", "voglio vedere le vendite di lunedì", "ho preso un biglietto per lunedì"),
    "pt": ("reserve uma mesa na segunda-feira", "estive lá na segunda-feira", "quero ver as vendas de segunda-feira", "reservei para segunda-feira"),
    "ru": ("забронируй столик в понедельник", "я был там в понедельник", "хочу посмотреть продажи за понедельник", "я купил билет на понедельник"),
    "pl": ("zarezerwuj stolik w poniedziałek", "byłem tam w poniedziałek", "chcę zobaczyć sprzedaż z poniedziałku", "kupiłem bilet na poniedziałek"),
    "tr": ("pazartesi bir masa ayırt", "pazartesi oradaydım", "pazartesi satışları görmek istiyorum", "pazartesi için bilet aldım"),
    "id": ("pesankan meja hari Senin", "saya sudah bayar hari Senin", "saya mau lihat penjualan hari Senin", "saya sudah pesan untuk hari Senin"),
    "vi": ("đặt bàn vào thứ hai", "tôi đã trả tiền vào thứ hai", "tôi muốn xem doanh số thứ hai", "tôi đã mua vé cho thứ hai"),
    "zh": ("帮我预订周一的桌子", "我周一去了医院", "我要看一下周一的销售数据", "我已经订了周一的票"),
    "ja": ("月曜日に予約したいです", "月曜日に病院へ行きました", "月曜日に買った本を読みたい", "月曜日に予約しました"),
    "ko": ("월요일에 예약해 주세요", "월요일에 병원에 갔어요", "월요일에 산 물건을 환불하고 싶어요", "월요일로 예약했어요"),
    "hi": ("सोमवार को टेबल बुक करो", "मैं सोमवार को वहाँ था", "मुझे सोमवार की रिपोर्ट देखनी है", "मैंने सोमवार के लिए टिकट लिया"),
    "ar": ("احجز طاولة يوم الاثنين", "كنت هناك يوم الاثنين", "أريد أن أرى مبيعات يوم الاثنين", "اشتريت تذكرة ليوم الاثنين"),
}  # fmt: skip
QUESTIONS = {
    "en": ("When would you like to come?", "When were you charged?", "Which day?"),
    "de": ("Wann möchten Sie kommen?", "Wann waren Sie dort?", "An welchem Tag?"),
    "nl": ("Wanneer wilt u komen?", "Wanneer was u daar?", "Welke dag?"),
    "es": ("¿Cuándo le gustaría venir?", "¿Cuándo ocurrió?", "¿Qué día?"),
    "fr": ("Quand souhaitez-vous venir ?", "Quand avez-vous payé ?", "Quel jour ?"),
    "it": ("Quando vuole venire?", "Quando è successo?", "Che giorno?"),
    "pt": ("Quando gostaria de vir?", "Quando aconteceu?", "Que dia?"),
    "ru": ("Когда вы хотите прийти?", "Когда это произошло?", "В какой день?"),
    "pl": ("Kiedy chcesz przyjść?", "Kiedy to było?", "Którego dnia?"),
    "tr": ("Ne zaman gelmek istersiniz?", "Ne zaman oldu?", "Hangi gün?"),
    "id": ("Kapan Anda ingin datang?", "Kapan itu terjadi?", "Hari apa?"),
    "vi": ("Bạn muốn đến khi nào?", "Việc đó xảy ra khi nào?", "Ngày nào?"),
    "zh": ("您想什么时候来？", "这是什么时候发生的？", "哪一天？"),
    "ja": ("ご希望の日時はいつですか？", "いつ届きましたか？", "何曜日ですか？"),
    "ko": ("언제 방문하시겠어요?", "언제 결제하셨나요?", "무슨 요일인가요?"),
    "hi": ("आप कब आना चाहते हैं?", "यह कब हुआ?", "कौन सा दिन?"),
    "ar": ("متى تريد الحضور؟", "متى كان ذلك؟", "أي يوم؟"),
}


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("language", sorted(languages()))
def test_a_verb_gives_a_direction_under_every_preset(language, preset):
    plan, event, _, _ = MONDAYS[language]
    for text, day in ((plan, NEXT_MONDAY), (event, LAST_MONDAY)):
        mention = read(text, locale=language, policy=preset, **AT).mentions[0]
        assert str(mention.value.start.date()) == day
        assert any(assumption.about == "which_one" and assumption.removed for assumption in mention.assumed)


@pytest.mark.parametrize("language", sorted(languages()))
def test_a_search_and_a_plan_made_earlier_give_none(language):
    for text in MONDAYS[language][2:]:
        assert reading_of(text, locale=language, policy="careful") == EITHER_MONDAY, text


@pytest.mark.parametrize(
    "text",
    [
        "Monday",
        "I missed my train, what about Monday?",
        "I was wondering if Monday is possible",
        "she said Monday",
        "is the doctor I saw available on Monday",
        "I want the table that we had on Monday",
        "a guided tour on Monday",
        "a chat with Alfred on Monday",
        "a chat with Will on Monday",
        "I'll need the logs from Monday",
        "I want to understand the spike on Monday",
        "show me the schedule for Monday",
        "my flight on Monday was cancelled",
        "did you say Monday",
        "I selected Monday",
        "was there a slot on Monday",
        "I had a lesson on Monday but must move it",
        "I need to submit my timesheet for Monday",
        "I want to talk about Monday",
        "Monday is fine because I was ill",
    ],
)
def test_a_verb_that_is_not_about_the_time_gives_none(text):
    assert reading_of(text, policy="careful") == EITHER_MONDAY


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("book my haircut for october 3", "2026-10-03"),
        ("set an alarm for six in the morning", "2026-06-11 06:00"),
        ("find me a train on the 4th", "2026-07-04"),
        ("Book a table for two, Monday", NEXT_MONDAY),
        ("On Monday, the server crashed", LAST_MONDAY),
        ("it failed at 11pm", "2026-06-09 23:00"),
        ("I paid on Monday and I'll come on Friday", f"{LAST_MONDAY} ; 2026-06-12"),
        ("book Wednesday", "ask 2026-06-10 or 2026-06-17"),
        ("book June 8", "ask 2026-06-08 or 2027-06-08"),
        ("we met on June 12", "ask 2025-06-12 or 2026-06-12"),
        ("I'll be away this March", "ask 2026-03-01..2026-04-01 or 2027-03-01..2027-04-01"),
    ],
)
def test_careful_asks_only_what_the_verb_leaves_open(text, expected):
    assert reading_of(text, policy="careful") == expected


def test_the_verb_is_recorded_as_the_rule():
    assumed = read("I was there on Monday", locale="en", policy="booking", **AT).mentions[0].assumed
    assert [(entry.about, entry.chose, entry.rule) for entry in assumed] == [("which_one", "past", "tense")]


def test_the_tense_of_any_readers_reading_is_enough():
    class Past:
        id, version, locale, kind = "past", "1", "*", "rule"

        def read(self, text, locale):
            return [Reading(text, 0, Weekday(1), tense="past")]

    assert reading_of("Monday", policy="careful", reader=Past()) == LAST_MONDAY


@pytest.mark.parametrize("language", sorted(languages()))
def test_a_question_with_no_time_has_a_direction(language):
    assert [direction_of(text, Locale(language)) for text in QUESTIONS[language]] == ["future", "past", None]


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "What day did you have in mind?"), ("en", "What date was that for?"), ("en", "Which did you prefer?"),
        ("de", "Welcher Tag war Ihnen recht?"), ("fr", "C'était pour quel jour ?"), ("es", "¿Para qué día era?"),
        ("pt", "Que dia tinha em mente?"), ("it", "Che giorno aveva in mente?"), ("ko", "어느 날을 원하셨나요?"),
        ("nl", "Welke dag had u in gedachten?"), ("pl", "Jaki dzień miała Pani na myśli?"), ("ar", "متى كنت تفكر؟"),
        ("id", "Sudah ada hari yang diinginkan?"), ("vi", "Anh đã chọn ngày nào chưa?"),
    ],
)  # fmt: skip
def test_a_polite_past_does_not_look_back(language, text):
    assert direction_of(text, Locale(language)) != "past"


@pytest.mark.parametrize("text", ["", "?", "12", "Sorry that it broke. Which day?"])
def test_only_the_last_sentence_counts_and_none_need_be_there(text):
    assert direction_of(text, Locale("en")) is None


@pytest.mark.parametrize("text", ["yesterday around the second standup", "not on Friday", "Friday after the show"])
def test_a_fragment_is_never_a_choice(text):
    ask = read(text, locale="en", **AT).ask
    assert (ask.about, ask.choices) == ("unreadable", ())


def test_a_long_row_of_days_is_asked_for_and_not_listed():
    chat = Conversation(zone=AT["zone"], locale="en", policy="booking")
    ask = chat.read("Monday in Q3", now=AT["now"]).ask
    assert (ask.about, ask.choices) == ("day", ())
    assert str(chat.answer("August 10").mentions[0].value.start.date()) == "2026-08-10"


@pytest.mark.parametrize("control", "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069")
def test_a_direction_control_stays_out_of_a_question(control):
    question = read(f"tomorrow {control}at 7", locale="en", **AT).ask.question
    assert "“tomorrow at 7”" in question
