import pytest
from hypothesis import given
from hypothesis import strategies as st

import cwsrs


@pytest.mark.parametrize(
    "marked",
    [
        "下雨了。|你带伞了吗？|带了！",
        "他说：“走吧。”|我们就走了。",
        "她問：「『真的？』」|沒有人回答。",
        '他说:"好!"|"不好。"|大家笑了',
        "什么？！|真的……假的。。。|算了",
        "\n标题\r\n\r\n　　|正文。 |第二句\n",
        "我看了《你好！李焕英》。|（真的！），很好看",
        "价格是3.5元，见http://a.cn/s?q=1。|好吗?|好",
        "研究了方法.|结果良好. |作者是馬克．吐溫",
        "1. 准备材料\n|二.开始",
        "Dr. Li met J. Smith in 2024. |They left, e.g. by bus. |Why? |No idea!",
        " \n",
    ],
)
def test_where_sentences_end(marked):
    assert [each.word for each in cwsrs.sentences(marked.replace("|", ""))] == marked.split("|")


@given(st.lists(st.sampled_from('好。！?.”"《》a1， \n\r𠮷\ud800'), max_size=30).map("".join))
def test_sentences_tile_the_text(text):
    end = 0
    for sentence in cwsrs.sentences(text):
        assert sentence.start == end
        end = sentence.end
        assert text[sentence.start : end] == sentence.word != ""
        assert sentence.word.strip() or sentence.word == text
    assert end == len(text)
