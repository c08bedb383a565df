//! What a fight holds that is not simulated, and what the user has chosen to leave out of it.

use serde::{Deserialize, Serialize};

use crate::error::{Fault, Place};
use crate::input::{Note, Reader, Weight};
use crate::message::{Message, Remedy};
use crate::names;

/// An ability, spell or device, and who has it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Omission {
    pub name: String,
    pub owner: String,
}

impl Omission {
    /// For a question that has no answer without them.
    pub fn fault(all: &[Self]) -> crate::error::Fault {
        let cause = format!("the answer would depend on what is not simulated: {}", Self::listed(all));
        crate::error::Fault::new(cause, crate::message::Remedy::DescribeOrLeaveOut(None))
    }

    /// Each thing once, with its owners: `stench (Ghasts) and wish (Mage)`.
    pub fn listed(all: &[Self]) -> String {
        const MOST_NAMED: usize = 6;
        let mut things: Vec<(&str, Vec<&str>)> = Vec::new();
        for Self { name, owner } in all {
            match things.iter_mut().find(|(known, _)| known == name) {
                Some((_, owners)) => owners.push(owner),
                None => things.push((name, vec![owner])),
            }
        }
        let more = things.split_off(things.len().min(MOST_NAMED)).len();
        let named = things.iter().map(|(name, owners)| format!("{name} ({})", owners.join(", ")));
        names::listed(&named.chain((more > 0).then(|| format!("{more} more"))).collect::<Vec<_>>(), "and")
    }
}

/// One entry of `leave_out`.
#[derive(Clone, Debug)]
pub struct Request {
    pub name: String,
    place: Place,
    pub is_met: bool,
}

impl Request {
    /// The fault when nothing of its name is in the fight.
    pub fn unmet(&self, unsimulated: &[Omission]) -> Fault {
        let known: Vec<&str> = unsimulated.iter().map(|own| own.name.as_str()).collect();
        let mend = match known[..] {
            [] => Remedy::LeaveOutWhatIsThere.into(),
            _ => Message::from(names::choices(&self.name, &known) + ", or write all"),
        };
        self.place.fault(format!("nobody in the fight has \"{}\" to leave out", self.name), mend)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Omissions {
    /// While there are any of these, the figures that they could falsify are withheld.
    pub unsimulated: Vec<Omission>,
    pub left_out: Vec<Omission>,
    pub requests: Vec<Request>,
    takes_all: bool,
}

impl Omissions {
    pub(super) fn read(file: &Reader) -> Self {
        let request =
            |node| Some(Request { name: file.text_of("leave_out", node)?, place: node.place.clone(), is_met: false });
        let (all, requests): (Vec<Request>, _) =
            file.items("leave_out").iter().filter_map(request).partition(|own| names::same(&own.name, "all"));
        Self { requests, takes_all: !all.is_empty(), ..Self::default() }
    }

    /// For where there are no figures to withhold.
    pub fn notes(&self) -> impl Iterator<Item = Note> {
        let lists = [("not simulated", &self.unsimulated), ("left out", &self.left_out)];
        lists.into_iter().flat_map(|(how, all)| {
            all.iter().map(move |own| Note::new(&own.owner, format!("{how}: {}", own.name)).weighing(Weight::Omission))
        })
    }

    /// Whether the user leaves out something that is simulated.
    pub(super) fn leaves_out(&mut self, owner: &str, name: &str) -> bool {
        let is_asked = self.is_asked(|typed| names::same(typed, name));
        add(&mut self.left_out, is_asked, owner, name);
        is_asked
    }

    /// Lists something that is not simulated. A stat block's long wording is met by any of its words.
    pub(super) fn lack(&mut self, owner: &str, name: &str) {
        let words = names::words(name);
        let is_named = |typed: &str| {
            let typed = names::words(typed);
            !typed.is_empty() && typed.iter().all(|word| words.contains(word))
        };
        let is_asked = self.is_asked(|typed| names::same(typed, name) || is_named(typed)) || self.takes_all;
        add(&mut self.left_out, is_asked, owner, name);
        add(&mut self.unsimulated, !is_asked, owner, name);
    }

    fn is_asked(&mut self, is_named: impl Fn(&str) -> bool) -> bool {
        let named = self.requests.iter_mut().filter(|request| is_named(&request.name));
        named.map(|request| request.is_met = true).count() > 0
    }
}

fn add(list: &mut Vec<Omission>, is_wanted: bool, owner: &str, name: &str) {
    let new = is_wanted.then(|| Omission { name: name.replace(char::is_control, " "), owner: owner.to_owned() });
    list.extend(new.filter(|new| !list.contains(new)));
}
