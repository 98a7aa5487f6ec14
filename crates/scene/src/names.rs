//! Numbers a scene's bodies, shapes, joints, groups and compounds in file order, and finds them by name.

use crate::error::Result;
use crate::format::action::newcomer;
use crate::format::body::{self, SHAPES};
use crate::format::scene::{ACTIONS, BODIES, COMPOUNDS, GROUPS, JOINTS};
use crate::format::values::{NAME, PARENT};
use crate::ids::Sort;
use crate::json::{Document, Node, NodeId};
use crate::models::Included;
use crate::spelling::{advice, quoted};
use scruff_world::BodyType;
use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::{Index, Range};

#[derive(Debug)]
pub(crate) struct Item {
    /// For a part of a model, the whole model's.
    pub node: NodeId,
    name: Option<Name>,
}

#[derive(Debug)]
enum Name {
    Written(NodeId),
    OfModel(Box<str>),
}

/// A checked document and its index. Its own bodies and joints come first, then its models', and then the bodies that
/// actions add or split off.
#[derive(Debug)]
pub(crate) struct Names {
    pub document: Document,
    pub models: Vec<Included>,
    /// How many bodies there are at the start.
    pub first_added_body: usize,
    items: [Vec<Item>; 5],
    /// Only the names that are written out.
    given: [HashMap<Box<str>, usize>; 5],
    /// Each body's first shape, and then the number of shapes.
    first_shapes: Vec<usize>,
}

impl Index<Sort> for Names {
    type Output = [Item];

    fn index(&self, sort: Sort) -> &[Item] {
        &self.items[sort as usize]
    }
}

impl Names {
    pub fn new(document: Document, models: Vec<Included>) -> Result<Self> {
        let root = document.root();
        let written = |node: Node| Item { node: node.id(), name: node.get(NAME).map(|name| Name::Written(name.id())) };
        let part = |model: &Included, own: Option<&str>| Item {
            node: model.node,
            name: own.map(|own| Name::OfModel(model.name(own))),
        };
        let (mut items, mut first_shapes) = (<[Vec<Item>; 5]>::default(), vec![0]);
        let mut add_body = |body: Item, shapes: &mut dyn Iterator<Item = Item>| {
            items[Sort::Body as usize].push(body);
            items[Sort::Shape as usize].extend(shapes);
            first_shapes.push(items[Sort::Shape as usize].len());
        };
        root.list(BODIES).for_each(|body| add_body(written(body), &mut body.list(SHAPES).map(written)));
        for included in &models {
            for (name, shapes) in included.model.body_names().zip(included.model.shape_names()) {
                add_body(part(included, Some(name)), &mut shapes.map(|name| part(included, name)));
            }
        }
        let newcomers = || root.list(ACTIONS).filter_map(newcomer);
        newcomers().for_each(|body| add_body(written(body), &mut body.list(SHAPES).map(written)));
        for (sort, key) in [(Sort::Joint, JOINTS), (Sort::Group, GROUPS), (Sort::Compound, COMPOUNDS)] {
            items[sort as usize].extend(root.list(key).map(written));
        }
        for included in &models {
            items[Sort::Joint as usize].extend(included.model.joint_names().map(|name| part(included, Some(name))));
        }
        let first_added_body = items[Sort::Body as usize].len() - newcomers().count();
        let mut names = Self { document, models, first_added_body, items, given: Default::default(), first_shapes };
        for sort in Sort::ALL {
            names.given[sort as usize] = names.index_of(sort)?;
        }
        Ok(names)
    }

    fn index_of(&self, sort: Sort) -> Result<HashMap<Box<str>, usize>> {
        let mut given = HashMap::with_capacity(self[sort].iter().filter(|item| item.name.is_some()).count());
        for (index, item) in self[sort].iter().enumerate() {
            let node = match item.name {
                None => continue,
                Some(Name::Written(name)) => self.document.node(name),
                Some(Name::OfModel(_)) => self.document.node(item.node),
            };
            let name = self.name(sort, index);
            if sort == Sort::Body && name == "*" {
                return Err(node.invalid("no body may be called `*`, which means every dynamic body"));
            }
            if let Some(other) = given.insert(name.as_ref().into(), index).or_else(|| self.find_unnamed(sort, &name)) {
                let other = self.node(sort, other).place();
                let help = format!("the other is {} on line {}", other.path(), other.line());
                return Err(node
                    .invalid(format!("the {} name {} is used twice", sort.noun(), quoted(&name)))
                    .with_help(help));
            }
        }
        Ok(given)
    }

    pub fn node(&self, sort: Sort, index: usize) -> Node<'_> {
        self.document.node(self[sort][index].node)
    }

    /// The bodies that the scene starts with and that are dynamic then.
    pub fn dynamic_bodies(&self) -> impl Iterator<Item = usize> {
        let types = self.document.root().list(BODIES).map(body::type_of);
        let types = types.chain(self.models.iter().flat_map(|included| included.model.body_types()));
        types.enumerate().filter_map(|(index, body_type)| (body_type == BodyType::Dynamic).then_some(index))
    }

    pub fn shapes_of(&self, body: usize) -> Range<usize> {
        self.first_shapes[body]..self.first_shapes[body + 1]
    }

    pub fn body_of(&self, shape: usize) -> usize {
        self.first_shapes.partition_point(|&first| first <= shape) - 1
    }

    /// Its own name, or else `#N`, or for a shape `BODY/N`.
    pub fn name(&self, sort: Sort, index: usize) -> Cow<'_, str> {
        match &self[sort][index].name {
            Some(Name::Written(name)) => self.document.node(*name).text(),
            Some(Name::OfModel(name)) => (&**name).into(),
            None if sort == Sort::Shape => {
                let body = self.body_of(index);
                format!("{}/{}", self.name(Sort::Body, body), index - self.first_shapes[body]).into()
            }
            None => format!("#{index}").into(),
        }
    }

    pub fn all(&self, sort: Sort) -> impl Iterator<Item = Cow<'_, str>> + Clone {
        (0..self[sort].len()).map(move |index| self.name(sort, index))
    }

    pub fn find(&self, sort: Sort, name: &str) -> Option<usize> {
        self.given[sort as usize].get(name).copied().or_else(|| self.find_unnamed(sort, name))
    }

    fn find_unnamed(&self, sort: Sort, name: &str) -> Option<usize> {
        let index = if sort == Sort::Shape {
            let (body, number) = name.rsplit_once('/')?;
            self.shapes_of(self.find(Sort::Body, body)?).nth(number.parse().ok()?)?
        } else {
            name.strip_prefix('#')?.parse().ok()?
        };
        (self[sort].get(index)?.name.is_none() && self.name(sort, index) == name).then_some(index)
    }

    /// What has this name, or an error with the nearest name there is.
    pub fn require(&self, sort: Sort, name: &str) -> Result<usize> {
        self.find(sort, name).ok_or_else(|| {
            crate::SceneError::invalid(format!("there is no {} called {}", sort.noun(), quoted(name)))
                .with_help(advice(name, self.all(sort)))
        })
    }

    /// What the name in `node` refers to.
    pub fn resolve(&self, sort: Sort, node: Node) -> Result<usize> {
        self.require(sort, &node.text()).map_err(|error| error.at(node.place()))
    }

    /// The model whose actuator `node` names, and that one's place among its controls.
    pub fn resolve_actuator(&self, node: Node) -> Result<[usize; 2]> {
        let name = node.text();
        let found = self.models.iter().enumerate().find_map(|(model, it)| Some([model, it.actuator(&name)?]));
        found.ok_or_else(|| {
            let names = self.models.iter().flat_map(|it| it.model.actuator_names().map(|own| it.name(own)));
            node.invalid(format!("there is no actuator called {}", quoted(&name)))
                .with_help(advice(&name, Vec::from_iter(names).iter()))
        })
    }

    /// What the two names in `node` refer to.
    pub fn resolve_both(&self, sort: Sort, node: Node) -> Result<[usize; 2]> {
        let [first, second] = node.array(|name| self.resolve(sort, name));
        Ok([first?, second?])
    }

    /// What the two names in `node` refer to, which must differ.
    pub fn resolve_pair(&self, sort: Sort, node: Node) -> Result<[usize; 2]> {
        let pair = self.resolve_both(sort, node)?;
        if pair[0] == pair[1] {
            let name = quoted(&self.name(sort, pair[0]));
            return Err(node.invalid(format!("the {} {name} is named twice", sort.noun())));
        }
        Ok(pair)
    }

    /// Every group or every compound, each after its parent.
    pub fn parents_first(&self, sort: Sort) -> Result<Vec<usize>> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            Unseen,
            OnTheWayUp,
            Listed,
        }
        let mut states = vec![State::Unseen; self[sort].len()];
        let mut order = Vec::with_capacity(states.len());
        for start in 0..states.len() {
            let (first_new, mut next) = (order.len(), Some(start));
            while let Some(index) = next.filter(|&index| states[index] == State::Unseen) {
                states[index] = State::OnTheWayUp;
                let Some(parent) = self.node(sort, index).get(PARENT) else {
                    order.push(index);
                    break;
                };
                next = Some(self.resolve(sort, parent)?);
                if next.is_some_and(|parent| states[parent] == State::OnTheWayUp) {
                    let (noun, name) = (sort.noun(), quoted(&self.name(sort, index)));
                    return Err(
                        parent.invalid(format!("this makes a cycle: the {noun} {name} would be its own ancestor"))
                    );
                }
                order.push(index);
            }
            order[first_new..].reverse();
            order[first_new..].iter().for_each(|&index| states[index] = State::Listed);
        }
        Ok(order)
    }
}
