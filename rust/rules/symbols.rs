//! Punctuation and other symbols. Each is a token by itself, but for the cases here and for those
//! that are part of an address, a number or a word.

use super::marks::{Gap, Shape};
use super::reader::Reader;
use crate::text::class::is_han;
use crate::text::{Traits, character, fold};

/// The characters that spell out foreign names, less those that are everyday words too.
const TRANSCRIBING: &str = "\
    阿埃艾爱安昂奥澳巴芭拜柏班邦保堡鲍贝本比彼毕碧宾波伯勃博卜布查察茨达戴黛丹德登邓迪狄\
    蒂丁杜敦顿多厄恩尔法凡范菲斐费芬冯佛夫弗芙福伏傅盖甘冈戈哥格葛根贡古圭哈海罕汉翰豪赫黑\
    亨洪侯胡华惠霍基吉姬加嘉杰捷洁金喀卡凯坎康考柯科可克肯寇库夸奎昆拉莱赖兰朗劳勒雷蕾黎\
    里理丽莉利历连莲廉列烈林琳留隆卢鲁路露伦罗萝洛马玛迈麦曼芒茅梅蒙孟米密蜜敏摩莫墨默姆穆\
    缪纳娜奈南内尼妮涅宁纽努诺欧帕派潘庞培佩彭蓬皮珀朴普浦齐奇琪契恰乔切钦琴琼丘茜瑞若撒萨\
    塞赛桑瑟森沙莎珊舍圣施什史士舒斯丝松苏索塔泰坦汤唐陶特滕提廷汀图吐托娃瓦万旺威薇韦维温\
    文翁沃乌伍西希锡席夏肖谢歇辛欣休修逊雅亚扬耶叶伊依易因茵英尤约泽曾扎詹朱茱卓兹佐";

/// Make one token of each run of the same dot or dash: `...`, `——`.
pub fn join_runs(reader: &mut Reader) {
    let mut start = 0;
    for run in reader.text.chunk_by(|a, b| a == b) {
        let span = start..start + run.len();
        if run.len() > 1 && reader.traits(start).has(Traits::REPEATS) {
            reader.join(span.clone());
            reader.marks.set_shape(span.clone(), Shape::Symbol);
        }
        start = span.end;
    }
}

/// Leave it to the model whether a dot between Han characters is that of a name such as 马克·吐温.
/// The full-width stop ends sentences too, so it joins only what is spelt like a foreign name.
pub fn open_name_dot(reader: &mut Reader, at: usize) {
    let han = |at: usize| reader.text.get(at).is_some_and(|&code| is_han(code));
    match reader.raw(at) {
        _ if !(han(at.wrapping_sub(1)) && han(at + 1)) => {}
        ':' => {}
        '．' if !is_in_a_foreign_name(reader, at) => {}
        '．' => (at..=at + 1).for_each(|gap| reader.marks.raise(gap, Gap::Link)),
        _ => (at..=at + 1).for_each(|gap| reader.open(gap)),
    }
}

/// Whether three of the four characters around `at` are those of foreign names.
fn is_in_a_foreign_name(reader: &Reader, at: usize) -> bool {
    let around = &reader.text[at.saturating_sub(2)..reader.text.len().min(at + 3)];
    let transcribes = |&&code: &&u32| TRANSCRIBING.contains(character(fold::for_matching(code)));
    around.iter().filter(transcribes).count() >= 3
}

/// Leave it to the model whether a sign belongs to the number at `start`, as in -12℃.
#[inline]
pub fn open_sign(reader: &mut Reader, start: usize) {
    let sign = start.wrapping_sub(1);
    if matches!(reader.narrow(sign), '-' | '+' | '±' | '—' | '−')
        && reader.marks.gaps[sign] == Gap::Cut
        && !reader.traits(sign.wrapping_sub(1)).is_alphanumeric()
    {
        reader.open(start);
    }
}
