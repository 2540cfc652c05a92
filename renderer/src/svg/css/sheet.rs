//! A document's style rules, indexed so that an element meets only those that could match it.

use std::collections::HashMap;

use simplecss::{AttributeOperator, PseudoClass, Selector, SelectorToken, SelectorTokenizer};
use usvg::roxmltree::Node;

use super::syntax::{self, Declaration};
use crate::svg::omissions::Omissions;

/// A name that a selector asks for: `#`, `.` or ` ` for an id, a class or a tag, and the name.
type SelectorKey<'a> = (char, &'a str);

#[derive(Default)]
pub(super) struct StyleRules<'a> {
    /// Each with its block.
    selectors: Vec<(Selector<'a>, usize)>,
    blocks: Vec<Vec<Declaration>>,
    /// The selectors that can match only an element with this key, and only one inside such an element.
    of_element: HashMap<SelectorKey<'a>, Vec<usize>>,
    of_ancestor: HashMap<SelectorKey<'a>, Vec<usize>>,
    /// Those that can match any.
    pub unkeyed: Vec<usize>,
}

/// The text of the document's style sheets, with no comments.
pub(super) fn texts(root: Node) -> Vec<String> {
    let is_css = |kind: &str| kind.is_empty() || kind.eq_ignore_ascii_case("text/css");
    let sheets =
        root.descendants().filter(|node| node.has_tag_name("style") && node.attribute("type").is_none_or(is_css));
    let text = |sheet: Node| String::from_iter(sheet.children().filter(Node::is_text).filter_map(|text| text.text()));
    // simplecss knows no `:root`, where custom properties are usually set.
    sheets
        .map(|sheet| syntax::without_comments(&text(sheet)).replace("svg:root", "svg").replace(":root", "svg"))
        .collect()
}

impl<'a> StyleRules<'a> {
    pub fn new(texts: &'a [String], omissions: &mut Omissions) -> Self {
        let mut rules = Self::default();
        for (prelude, block) in texts.iter().flat_map(|text| syntax::rules(text)) {
            if let Some(at_rule) = prelude.strip_prefix('@') {
                let name = at_rule.split([' ', '(', '"', '\'', '\n']).next().unwrap_or_default();
                (!matches!(name, "charset" | "namespace"))
                    .then(|| omissions.note(format!("CSS's @{name:.20}, which is ignored")));
                continue;
            }
            for text in syntax::split(prelude, b',') {
                match SelectorTokenizer::from(text).collect::<Result<Vec<_>, _>>().ok().zip(Selector::parse(text)) {
                    Some((tokens, selector)) => rules.add(&tokens, selector),
                    None => omissions.note(format!("the CSS selector {text:.40}, which matches nothing")),
                }
            }
            rules.blocks.push(syntax::declarations(block).collect());
        }
        rules
    }

    fn add(&mut self, tokens: &[SelectorToken<'a>], selector: Selector<'a>) {
        let (mut own, mut above, mut tag, mut combinator) = (None, None, None, None);
        for token in tokens.iter().rev() {
            let key = match *token {
                SelectorToken::IdSelector(id) => ('#', id),
                SelectorToken::ClassSelector(class) => ('.', class),
                SelectorToken::TypeSelector(name) if combinator.is_none() => {
                    tag = Some((' ', name));
                    continue;
                }
                SelectorToken::DescendantCombinator
                | SelectorToken::ChildCombinator
                | SelectorToken::AdjacentCombinator => {
                    combinator = Some(token);
                    continue;
                }
                _ => continue,
            };
            match combinator {
                None => own = own.or(Some(key)),
                Some(SelectorToken::AdjacentCombinator) => {}
                Some(_) => above = above.or(Some(key)),
            }
        }
        // Generated sheets repeat one class under many ids, or many classes under one id: take the emptier list.
        let listed = |lists: &HashMap<_, Vec<_>>, key| lists.get(&key).map_or(0, Vec::len);
        let list = match (own, above) {
            (Some(own), Some(above)) if listed(&self.of_ancestor, above) < listed(&self.of_element, own) => {
                self.of_ancestor.entry(above).or_default()
            }
            (None, Some(above)) => self.of_ancestor.entry(above).or_default(),
            _ => own.or(tag).map_or(&mut self.unkeyed, |key| self.of_element.entry(key).or_default()),
        };
        list.push(self.selectors.len());
        self.selectors.push((selector, self.blocks.len()));
    }

    /// The selectors that become possible inside this element.
    pub fn opened_by(&self, element: Node<'a, '_>) -> impl Iterator<Item = usize> {
        keys(element).filter_map(|key| self.of_ancestor.get(&key)).flatten().copied()
    }

    /// The declarations that apply, weakest first, and how many selectors were tried. `open` holds the unkeyed selectors
    /// and those that the element's ancestors opened.
    pub fn matching(&self, element: Node<'a, '_>, open: &[usize]) -> (Vec<&Declaration>, usize) {
        let keyed = keys(element).filter_map(|key| self.of_element.get(&key)).flatten();
        let mut candidates = Vec::from_iter(keyed.chain(open).copied());
        let tried = candidates.len();
        candidates.retain(|&index| self.selectors[index].0.matches(&StyledElement(element)));
        candidates.sort_by_key(|&index| (self.selectors[index].0.specificity(), index));
        (candidates.into_iter().flat_map(|index| &self.blocks[self.selectors[index].1]).collect(), tried)
    }
}

fn keys<'a>(element: Node<'a, '_>) -> impl Iterator<Item = SelectorKey<'a>> {
    let classes = element.attribute("class").unwrap_or_default().split_ascii_whitespace().map(|class| ('.', class));
    classes.chain(element.attribute("id").map(|id| ('#', id))).chain([(' ', element.tag_name().name())])
}

struct StyledElement<'a, 'input>(Node<'a, 'input>);

impl simplecss::Element for StyledElement<'_, '_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}
