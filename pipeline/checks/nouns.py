"""Which nouns name a person and which a place. UniDic does not say, but their endings mostly do."""

from pipeline.checks.parsed import Parsed, is_nominal, is_verb
from pipeline.checks.rule import word_list

_PERSON_ENDINGS = word_list("""
    人 人々 人物 人間 男性 女性 男 女 者 員 師 士 婦 夫 妻 児 客 親 父 母 兄 姉 弟 妹 孫 娘 息子 家族 親子
    の子 男子 女子 双子 子供 子ども こども 赤ん坊 少年 青年 年寄り 学生 生徒 先生 高生 校生 年生 児童 選手
    歌手 運転手 警官 警察官 俳優 女優 画家 店長 社長 上司 友達 彼 私 僕 俺 さん ちゃん くん たち 達 人組 ひと
    おとこ おんな だんせい じょせい のこ おとな ママ パパ カップル スタッフ シェフ ダンサー ランナー
    サーファー スキーヤー サラリーマン ビジネスマン カメラマン ギタリスト ピアニスト インストラクター
    ウェイター ウェイトレス コーチ ベビー キッズ
""")

_NOT_PEOPLE = word_list("たくさん かたち 配達 工夫 きのこ 無人")

# Somewhere that a whole scene is set, unlike a sofa or the top of a table.
_SITE_ENDINGS = word_list("""
    部屋 小屋 室 場 所 園 館 店 駅 校 院 堂 庭 屋内 屋外 室内 室外 店内 車内 屋上 居間 玄関 廊下 厨房 書斎
    自宅 道路 歩道 路上 海岸 海辺 砂浜 浜辺 河原 空港 会社 倉庫 縁側 へや だいどころ キッチン リビング
    ダイニング ベランダ バルコニー テラス オフィス トイレ ルーム スタジオ ジム カフェ レストラン ホール
    ロビー ガレージ グラウンド テニスコート ビーチ スーパー コンビニ ホテル ゲレンデ ホーム
""")
_ON_THE_SPOT = word_list("その場 この場 同じ場所 その場所 た所 る所")
_SPOT_ENDINGS = word_list("""
    の上 の中 の前 の下 の横 の隣 の奥 の隅 のそば の近く の外 階段 風呂 窓際 芝生 プール ステージ ソファ
    ソファー ベッド テーブル ベンチ 椅子 布団 洗面台 浴槽 湯船 玄関先 庭先 店先 窓辺 壁際 街中 町中 街角 通路
    道端 草原 売り場 病院 神社 マンション アパート ビル 建物 施設 エレベーター 運転席 座席 舞台 コンロ 流し
""")
_SHORT_PLACES = word_list("家 外 海 山 川 森 林 畑 道 街 町 床 机")


def _ends_in(phrase: Parsed, index: int, endings: tuple[str, ...]) -> bool:
    return phrase.upto(index).endswith(endings) and is_nominal(phrase.morphemes[index])


def names_a_person(phrase: Parsed, index: int) -> bool:
    """Whether the noun that ends with this morpheme is a person."""
    return _ends_in(phrase, index, _PERSON_ENDINGS) and not _ends_in(phrase, index, _NOT_PEOPLE)


def leading_site(phrase: Parsed) -> int | None:
    """The index of the で, if the phrase opens like 明るい台所で."""
    for index, morpheme in enumerate(phrase.morphemes[1:-1], 1):
        if morpheme.surface == "で":
            is_site = _ends_in(phrase, index - 1, _SITE_ENDINGS)
            return index if is_site and not phrase.upto(index - 1).endswith(_ON_THE_SPOT) else None
        if is_verb(morpheme) or (morpheme.kind == "助詞" and morpheme.surface != "の"):
            return None
    return None


def names_a_place(phrase: Parsed, index: int) -> bool:
    noun = phrase.morphemes[index]
    is_short_place = noun.kind == "名詞" and noun.surface in _SHORT_PLACES
    return is_short_place or _ends_in(phrase, index, _SITE_ENDINGS + _SPOT_ENDINGS)
