//! Objects with a field that refers to another object.

use std::collections::HashMap;
use std::str::FromStr;

use isles::Link;
use isles_io::text::{Diagnostic, quoted};

use crate::case::Case;
use crate::features::Feature;
use crate::scene::MOST_CELLS;
use crate::selector::{Selector, fields_of};

/// A link takes the memory of many cells.
const MOST_LINKS: usize = 1 << 22;

/// The objects that lead to others, and the field that says where. It is written `NAME.FIELD`.
#[derive(Clone, Debug)]
pub struct Teleporter {
    name: String,
    field: String,
}

impl FromStr for Teleporter {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match crate::selector::separators(text, '.').last() {
            Some(at @ 1..) if at + 1 < text.len() => {
                Ok(Self { name: text[..at].into(), field: text[at + 1..].into() })
            }
            _ => Err("expected an object and its field, as in Teleporter.destination"),
        }
    }
}

impl Teleporter {
    /// Adds the `links` from each cell of these objects to where a walker stands in the objects
    /// that they refer to. Returns those that lead anywhere.
    pub(super) fn follow(
        &self,
        case: &Case<'_>,
        links: &mut Vec<Link>,
    ) -> Result<Vec<Feature>, Diagnostic> {
        let Some(scene) = case.scene else { return Ok(Vec::new()) };
        // A number is an id of Tiled's, which holds only in its own map.
        let key = |id: &str, level: usize| (id.to_owned(), id.parse::<u64>().ok().map(|_| level));
        let by_id: HashMap<_, _> = (scene.objects.iter())
            .filter_map(|object| Some((key(object.traits.id.as_ref()?, object.level), object)))
            .collect();
        let (selector, mut room, mut pads) = (Selector::new(&self.name), MOST_CELLS, Vec::new());
        for object in scene.objects.iter().filter(|object| selector.matches(&object.traits)) {
            // The far end of a link that leads one way has the field too, but leaves it empty.
            for id in object.traits.values(&self.field).filter(|id| !["", "0", "null"].contains(id))
            {
                let pad = scene.feature(object, &self.name, &mut room)?;
                let Some(target) = by_id.get(&key(id, object.level)) else {
                    let (name, place, id) =
                        (quoted(&self.name), case.describe(pad.cell), quoted(id));
                    let whole = if scene.is_world { "world" } else { "level" };
                    let may_be_elsewhere = !scene.is_world && scene.title.is_some();
                    let advice = if may_be_elsewhere {
                        "; --world follows links between levels"
                    } else {
                        ""
                    };
                    return Err(Diagnostic::new(format!(
                        "{name} at {place} leads to {id}, which is the id of no object in this {whole}; {}{advice}",
                        crate::selector::inventory(scene.traits())
                    )));
                };
                let name = target.traits.names.first().map_or(id, |name| name);
                let to = case.foothold(&scene.feature(target, name, &mut room)?);
                if links.len() + pad.cells().len() > MOST_LINKS {
                    return Err(Diagnostic::new(format!(
                        "links may start in no more than {MOST_LINKS} cells"
                    )));
                }
                links.extend(pad.cells().iter().map(|&from| Link { from, to }));
                pads.push(pad);
            }
        }
        Ok(pads)
    }

    /// The fault of a level in which none of these objects leads anywhere.
    pub(super) fn absence(&self, case: &Case<'_>) -> Diagnostic {
        let selector = Selector::new(&self.name);
        let objects = case.scene.iter().flat_map(|scene| scene.traits());
        let mut objects = objects.filter(|object| selector.matches(object)).peekable();
        if objects.peek().is_none() {
            return case.lacks("linking", &self.name);
        }
        let (name, field) = (quoted(&self.name), quoted(&self.field));
        let fields = fields_of(&self.name, objects);
        Diagnostic::new(format!("no {name} has a field {field} that refers to an object; {fields}"))
    }
}
