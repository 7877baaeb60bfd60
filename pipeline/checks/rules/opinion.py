"""The writer's own judgements and feelings."""

from collections.abc import Iterator
from itertools import product

from pipeline.checks.parsed import Parsed, Span, is_hiragana
from pipeline.checks.rule import Message, Rule, word_list
from pipeline.text.morphology import Morpheme

_LOOKS = """
    かわいい 可愛い カワイイ かわいらしい 可愛らしい かわゆい 愛らしい 愛くるしい 愛おしい キュート
    チャーミング 美しい うつくしい 麗しい きれい 綺麗 キレイ 奇麗 美人 美女 美男 美男子 美少女 美少年 美青年
    美形 美貌 べっぴん イケメン いけめん イケてる イケおじ ハンサム 男前 二枚目 ダンディ ダンディー
    かっこいい カッコいい カッコイイ 格好いい 格好良い かっこ良い かっこよく カッコよく 格好よく かっこ悪い
    カッコ悪い 格好悪い かっこわるい 凛々しい セクシー 色っぽい エロい 魅力 魅力的 素敵 すてき ステキ
    おしゃれ オシャレ お洒落 洒落た しゃれた スタイリッシュ 上品 下品 エレガント 優雅 華麗 可憐 清楚 ダサい
    ださい ダサイ 野暮ったい 冴えない さえない みすぼらしい 貧相 だらしない 不潔 不格好 地味 派手すぎる
    悪趣味 センス 似合う 似合わない スタイルのいい スタイルの良い スタイル抜群 爽やか さわやか ナイス グッド
    クール ラブリー プリティ 天使 女神 ぶりっ子 ブリっ子 品のある 気品 色気 オーラ 愛嬌 品のない 品がない
    品の良い だらしのない 威厳 風格 迫力 個性 存在感 イカした いかした シュール おっちょこちょい 貫禄
    垢抜けた
"""
_SKILL = """
    上手 じょうず 上手い うまい 巧い ウマい 巧み 下手 へた ヘタ 下手くそ へたくそ ヘタクソ 下手糞 不器用 器用
    見事 みごと 完璧 絶妙 天才 プロ級 プロ並み 一流 ぎこちない たどたどしい 拙い 雑に 雑な いい加減 適当に
    適当な でたらめ 音痴 運動音痴 手際 無様 ぶざま 鮮やかに 鮮やかな手 華やかに 颯爽 軽やか 抜群 達者 名人
    達人 流石 お見事 素人 本格的 効率よく 要領 テキパキ てきぱき 美味しく もたもた モタモタ さすが
"""
_WORTH = """
    素晴らしい すばらしい すごい 凄い スゴい スゴイ ものすごい 物凄い すさまじい 最高 最低 最悪 ひどい 酷い
    立派 偉い えらい やばい ヤバい ヤバイ 残念 惜しい もったいない 無駄 むだ ムダ 無意味 意味のない
    意味もなく くだらない しょうもない しょぼい つまらない つまらなく 退屈 面白い おもしろい 愉快 滑稽
    おかしい おかしな 可笑しい 変な 変に ヘンな へんな 変わった へんてこ 奇妙 妙な 不思議 異様 微妙 不自然
    大げさ 大袈裟 わざとらしい いい感じ 良い感じ おいしい 美味しい 美味い 美味 まずい 不味い 豪華 ゴージャス
    贅沢 高級 安っぽい 粗末 ボロい ぼろい 汚い きたない 汚らしい 小汚い 薄汚い 殺風景 快適 居心地 心地よい
    心地いい 落ち着く 落ち着いた 趣のある 風情 絶景 幻想的 ロマンチック 理想的 のどか 平凡 ありふれた 素朴
    雰囲気 ムード いい 良い 悪い 寂れた さびれた 趣 味のある 高級感 清潔感 開放感 生活感 危険 無謀 台無し
    無駄遣い 価値 自慢の 憧れ 夢のよう 別格 極上 絶品 上等 上質 格別 今ひとつ がっかりな ダメ だめ 駄目
    イマイチ いまいち
"""
_CHARACTER = """
    優しい やさしい 親切 意地悪 いじわる 生意気 わがまま 真面目 まじめ 不真面目 賢い 知的 頼もしい 頼りない
    健気 けなげ 無邪気 行儀 お行儀 マナー 失礼 無礼 非常識 迷惑 偉そう 怠け者 怠ける サボる さぼる ふざけた
    ふざけすぎ 調子に乗る いい子 悪い子 お利口 おりこう いい人 善人 悪人 厚かましい 怪しい あやしい 胡散臭い
    うさんくさい 情けない みっともない 見苦しい 恥ずかしい 好青年 気の強い 気が強い 気の弱い 気が弱い 性格
    愛想 愛情 紳士的 傲慢 乱暴 みじめ 惨め 自分勝手 身勝手 図々しい 馴れ馴れしい
"""
_FEELING = """
    気持ちよい 気持ちいい 気持ち悪い 気持ちわるい きもちわるい 気持ちの悪い 気色悪い 気味の悪い 気味が悪い
    不気味 不快 不愉快 怖い こわい 恐い 恐ろしい 危なっかしい かわいそう 可哀想 可哀そう 気の毒 哀れ 痛々しい
    微笑ましい ほほえましい 羨ましい うらやましい 懐かしい 楽しい たのしい 嬉しい うれしい 悲しい 寂しい
    さびしい さみしい 切ない 幸せ 感動 感動的 癒される 癒やされる 癒し 和む ほっこり 笑える 泣ける むかつく
    ムカつく 腹立たしい うっとうしい 好き 大好き 好み 安らぐ 心温まる 心が温まる 感心 感激 ドキドキ ワクワク
    わくわく ゾッと ぞっと イライラする 腹が立つ 見とれる 惚れ惚れ ほれぼれ 胸が痛む 目障り うんざり がっかり
    呆れる あきれる 嫌い 嫌な いやな べき
"""
# These name a result or a manner that can be seen.
_VISIBLE = (
    *map("".join, product(("きれいに", "綺麗に", "キレイに"), "拭ふ洗磨み畳た並片掃整折しす")),
    *word_list("""
        優しく やさしく 体格のいい 体格の良い 体格がいい 恰幅のいい 恰幅の良い がたいのいい ガタイのいい
        天気のいい 天気の良い 天気のよい 日当たりのいい 日当たりの良い 見通しのいい 見通しの良い
        見晴らしのいい 見晴らしの良い 勢いよく 勢い良く 仲良く 仲よく 元気よく 元気良く リズムよく
        バランスよく のへた のヘタ へたり へたを ヘタを いいえ いいながら いいあ 言い に変わった が変わった
        悲しい顔 悲しい表情
    """),
)

# Judgements are too many to list, but the adjectives for what anyone can see are few. These are lemmas.
_DESCRIPTIVE = frozenset(
    word_list("""
    白い 黒い 赤い 青い 黄色い 茶色い 青白い 浅黒い 赤黒い 青黒い 真っ白い 真っ黒い 濃い 薄い 淡い 明るい
    暗い 薄暗い 仄暗い 薄明るい 眩しい 大きい 小さい でかい 長い 短い 高い 低い 広い 狭い 太い 細い 厚い 深い
    浅い 丸い 四角い 平たい 細長い 分厚い 小高い 雪深い 幅広い 細かい 粗い 荒い 鋭い 険しい 多い 少ない 近い
    遠い 若い 幼い 古い 新しい 真新しい 早い 遅い 素早い 激しい 強い 弱い 軽い 重い 重たい 固い 柔らかい
    やわらかい 緩い きつい 温かい 熱い 冷たい 毛深い 力強い 無い 良い 忙しい 等しい 同じ ちっちゃい おっきい
    大き 小さ 巨大 広大 広々 大柄 小柄 細身 華奢 スリム スマート 色白 色黒 筋肉質 ふくよか ぽっちゃり 大きめ
    小さめ 長め 短め 丈夫 真っ白 真っ黒 真っ赤 真っ青 真っ暗 真っ黄色 真っ直ぐ 真ん丸 透明 半透明 カラフル
    色鮮やか 鮮やか 多色 派手 無地 平ら 平坦 急 緩やか なだらか 垂直 水平 滑らか 様々 色々 疎ら 賑やか 穏やか
    シンプル カジュアル フォーマル ラフ アンティーク モダン レトロ クラシック 簡単 簡易 簡素 小刻み 単純 複雑
    必要 無表情 真剣 にこやか 乱雑 豊か 静か 四角 三角 和風 洋風 同様 別 同一 目 色 状 風 コンパクト ロング
    タイト
    """)
)


def _is_a_judgement(word: Morpheme) -> bool:
    may_be_misread = is_hiragana(word.surface) and len(word.surface) < 4
    if may_be_misread or "助動詞語幹" in word.pos:
        return False
    return word.lemma.partition("-")[0] not in _DESCRIPTIVE and word.surface not in _DESCRIPTIVE


def _find(phrase: Parsed) -> Iterator[Span]:
    for index, word in enumerate(phrase.morphemes):
        if word.kind not in ("形容詞", "形状詞", "名詞", "接尾辞"):
            continue
        following = phrase.morphemes[index + 1].lemma if index + 1 < len(phrase.morphemes) else ""
        if word.kind == "形容詞":  # its bare stem mostly begins a guess: 楽しそう
            describes = not word.form.startswith("語幹") or following == "過ぎる"
        else:
            describes = following == "だ" and phrase.morphemes[index + 1].surface == "な"
        if describes and _is_a_judgement(word):
            yield phrase.span(index)


OPINION = Rule(
    id="opinion",
    level="warning",
    title=Message("Opinion or feeling", "感想・評価"),
    message=Message(
        "This reads as your own opinion or feeling. Please write only what anyone would see.",
        "感想や評価の表現のようです。誰が見ても同じだとわかることだけを書いてください。",
    ),
    words=word_list(_LOOKS + _SKILL + _WORTH + _CHARACTER + _FEELING),
    find=_find,
    allowed=_VISIBLE,
    good=(("action", "泣いている"), ("action", "窓をきれいに拭いている"), ("person", "体格のいい男性")),
    bad=(("person", "かわいい女の子"), ("action", "下手な絵を描いている"), ("place", "気持ち悪い部屋")),
)
